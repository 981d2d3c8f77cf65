// The queue from signal handlers, on any thread, to the one thread that reads it.
// A record is a header word, (length << 8 | type), and that many words. The header is stored last,
// and the reader stops at one that is still zero. Writers never wait.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Files hold these numbers, and in older ones 4 is something else.
typedef enum {
  RECORD_CPU = 1,
  RECORD_METHOD,
  RECORD_WALL,
  RECORD_MEASUREMENT = 5,
  RECORD_MALLOC,
  RECORD_CALLER
} RecordType;

// Does nothing once it has succeeded. For one caller at a time.
bool ring_create(void);

// Each kind of record has a share of the ring. That of the CPU, of names, and of each other sort
// of sample is its RecordType. Those above RECORD_CALLER are for the kinds of measurement.
#define RING_SHARES 32

// Claims room for a record's words and gives the position of the first. Whoever succeeds must
// commit. A share is refused once it holds three times what is free, so a storm of one kind leaves
// room for the others. Short records are refused later, which leaves room to report that.
bool ring_reserve(int share, uint32_t words, uint64_t *start);

void ring_put(uint64_t position, uint64_t word);
void ring_put_words(uint64_t position, const uint64_t *words, int count);

// The offset counts bytes from the position.
void ring_put_byte(uint64_t position, uint64_t offset, uint8_t byte);

// How many words some texts take, in modified UTF-8, as DataInput.readUTF reads them.
uint32_t ring_text_words(const char *const *texts, int count);

void ring_put_texts(uint64_t position, const char *const *texts, int count);

void ring_commit(uint64_t start, RecordType type, uint32_t words);

// For any thread but the reader's. Copies the unread records from a position on, and advances the
// position. Returns how many words.
uint64_t ring_peek(uint64_t *position, uint64_t *words, uint64_t room);

// When the reader last came, on the monotonic clock.
int64_t ring_last_read_at(void);
