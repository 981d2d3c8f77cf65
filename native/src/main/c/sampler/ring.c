#include "sampler/ring.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "linux.h"
#include "natives.h"

// A CPU that runs the deepest stacks at the kernel's usual 250 ticks fills its share in 0.5 s.
#define WORDS_PER_CPU (1 << 18)
#define MAX_WORDS (1 << 22)
#define SHORT_RECORD_WORDS 4

static _Atomic uint64_t *ring;
static uint64_t capacity;
static _Alignas(64) _Atomic uint64_t head;
static _Alignas(64) _Atomic uint64_t tail;
static _Atomic int64_t last_read_at;

// The words that each share holds, and beside each record's header its share.
static _Alignas(64) _Atomic uint64_t held[RING_SHARES];
static uint8_t *shares;

// While this is held, the reader removes nothing.
static pthread_mutex_t peek_lock = PTHREAD_MUTEX_INITIALIZER;

bool ring_create(void) {
  if (ring != NULL && ring != MAP_FAILED) return true;
  uint64_t wanted = sysconf(_SC_NPROCESSORS_ONLN) * WORDS_PER_CPU;
  for (capacity = WORDS_PER_CPU; capacity < wanted && capacity < MAX_WORDS;) capacity *= 2;
  ring = mmap(NULL, capacity * (sizeof *ring + sizeof *shares), PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (ring != MAP_FAILED) shares = (uint8_t *)(ring + capacity);
  return ring != MAP_FAILED;
}

static _Atomic uint64_t *word_at(uint64_t position) {
  return &ring[position & (capacity - 1)];
}

bool ring_reserve(int share, uint32_t words, uint64_t *start) {
  uint64_t spared = (atomic_load(&held[share]) + words) / (words <= SHORT_RECORD_WORDS ? 15 : 3);
  uint64_t claimed = atomic_load(&head);
  do {
    if (claimed + 1 + words + spared > atomic_load(&tail) + capacity) return false;
  } while (!atomic_compare_exchange_weak(&head, &claimed, claimed + 1 + words));
  atomic_fetch_add(&held[share], 1 + words);
  shares[claimed & (capacity - 1)] = share;
  *start = claimed + 1;
  return true;
}

void ring_put(uint64_t position, uint64_t word) {
  atomic_store_explicit(word_at(position), word, memory_order_relaxed);
}

void ring_put_words(uint64_t position, const uint64_t *words, int count) {
  for (int index = 0; index < count; index++) ring_put(position + index, words[index]);
}

uint32_t ring_text_words(const char *const *texts, int count) {
  uint32_t bytes = 0;
  for (int index = 0; index < count; index++) bytes += 2 + strnlen(texts[index], UINT16_MAX);
  return (bytes + 7) / 8;
}

// Reserved words are zero, and nobody reads them before the commit.
void ring_put_byte(uint64_t position, uint64_t offset, uint8_t byte) {
  ((uint8_t *)word_at(position + offset / 8))[offset % 8] = byte;
}

void ring_put_texts(uint64_t position, const char *const *texts, int count) {
  uint64_t offset = 0;
  for (int index = 0; index < count; index++) {
    size_t length = strnlen(texts[index], UINT16_MAX);
    ring_put_byte(position, offset++, length >> 8);
    ring_put_byte(position, offset++, length);
    for (size_t at = 0; at < length; at++) ring_put_byte(position, offset++, texts[index][at]);
  }
}

void ring_commit(uint64_t start, RecordType type, uint32_t words) {
  atomic_store_explicit(word_at(start - 1), (uint64_t)words << 8 | type, memory_order_release);
}

// The end of the committed records that start at first and fit in room words.
static uint64_t end_of_records(uint64_t first, uint64_t room) {
  uint64_t limit = atomic_load(&head), end = first;
  while (end < limit) {
    uint64_t header = atomic_load_explicit(word_at(end), memory_order_acquire);
    if (header == 0 || end + 1 + (header >> 8) - first > room) break;
    end += 1 + (header >> 8);
  }
  return end;
}

static uint64_t run_length(uint64_t at, uint64_t end) {
  uint64_t before_wrap = capacity - (at & (capacity - 1));
  return end - at < before_wrap ? end - at : before_wrap;
}

uint64_t ring_peek(uint64_t *position, uint64_t *words, uint64_t room) {
  pthread_mutex_lock(&peek_lock);
  uint64_t first = *position > atomic_load(&tail) ? *position : atomic_load(&tail);
  *position = end_of_records(first, room);
  for (uint64_t at = first; at < *position; at++) words[at - first] = atomic_load(word_at(at));
  pthread_mutex_unlock(&peek_lock);
  return *position - first;
}

int64_t ring_last_read_at(void) {
  return atomic_load(&last_read_at);
}

static jint read_records(STATIC_NATIVE, jlongArray array) {
  atomic_store(&last_read_at, clock_nanos(CLOCK_MONOTONIC));
  uint64_t first = atomic_load(&tail), room = (*jni)->GetArrayLength(jni, array);
  uint64_t end = end_of_records(first, room);
  if (end == first) {
    uint64_t needed = 1 + (atomic_load(word_at(first)) >> 8);
    return needed > room ? -(jint)needed : 0;
  }
  for (uint64_t at = first; at < end; at += run_length(at, end)) {
    (*jni)->SetLongArrayRegion(jni, array, at - first, run_length(at, end), (jlong *)word_at(at));
  }
  return end - first;
}

static void release_records(STATIC_NATIVE, jint words) {
  uint64_t first = atomic_load(&tail), end = first + words;
  for (uint64_t at = first, length; at < end; at += length) {
    length = 1 + (atomic_load(word_at(at)) >> 8);
    atomic_fetch_sub(&held[shares[at & (capacity - 1)]], length);
  }
  pthread_mutex_lock(&peek_lock);
  for (uint64_t at = first; at < end; at += run_length(at, end)) {
    memset((void *)word_at(at), 0, run_length(at, end) * sizeof *ring);
  }
  atomic_store(&tail, end);
  pthread_mutex_unlock(&peek_lock);
}

static jlong written_words(STATIC_NATIVE) {
  return atomic_load(&head);
}

static jlong released_words(STATIC_NATIVE) {
  return atomic_load(&tail);
}

static const JNINativeMethod ring_methods[] = {
    {"writtenWords", "()J", written_words},
    {"releasedWords", "()J", released_words},
    {"read", "([J)I", read_records},
    {"release", "(I)V", release_records},
};
BIND_NATIVES("dev/borescope/internal/agent/core/NativeStacks", ring_methods);
