#include "walker/method_names.h"

#include <stdatomic.h>

#include "hash.h"
#include "natives.h"
#include "sampler/ring.h"

#define KEY_BITS (64 - FRAME_LINE_BITS - FRAME_KIND_BITS)
#define WAYS 8
#define SETS 4096

// The keys published so far. Forgetting one costs only a second copy of its names.
static _Alignas(64) _Atomic uint64_t published[SETS][WAYS];

static _Atomic uint64_t epoch;

void method_names_begin_epoch(void) {
  // Old keys would crowd out the new. Nothing has been published before the first epoch.
  if (atomic_fetch_add(&epoch, 1) == 0) return;
  for (int index = 0; index < SETS * WAYS; index++) {
    atomic_store_explicit(&published[index / WAYS][index % WAYS], 0, memory_order_relaxed);
  }
}

uint64_t method_names_epoch(void) {
  return atomic_load(&epoch);
}

// The top bit keeps a key apart from an empty way, and from the keys that Java makes up.
uint64_t method_names_key(uint64_t hash) {
  return hash_mix(hash, method_names_epoch()) >> (64 - KEY_BITS) | 1ULL << (KEY_BITS - 1);
}

// The record is the key, then four texts as DataInput.readUTF reads them.
static bool copy_names(const MethodParts *parts, uint64_t key) {
  uintptr_t symbols[] = {parts->class_name, parts->name, parts->signature,
                         method_source_file(parts)};
  uint16_t lengths[LENGTH_OF(symbols)];
  uint32_t bytes = 0;
  for (size_t index = 0; index < LENGTH_OF(symbols); index++) {
    lengths[index] = symbol_length(symbols[index]);
    bytes += sizeof lengths[index] + lengths[index];
  }
  uint32_t words = 1 + (bytes + 7) / 8;
  uint64_t start;
  if (!ring_reserve(RECORD_METHOD, words, &start)) return false;
  ring_put(start, key);
  uint64_t offset = sizeof key;
  for (size_t index = 0; index < LENGTH_OF(symbols); index++) {
    ring_put_byte(start, offset++, lengths[index] >> 8);
    ring_put_byte(start, offset++, lengths[index]);
    for (int at = 0; at < lengths[index]; at++)
      ring_put_byte(start, offset++, symbol_byte(symbols[index], at));
  }
  ring_commit(start, RECORD_METHOD, words);
  return true;
}

Outcome method_names_publish(const MethodParts *parts, uint64_t *key) {
  *key = method_names_key(method_fingerprint(parts));
  _Atomic uint64_t *set = published[*key % SETS];
  int way = 0;
  for (uint64_t held; way < WAYS && (held = atomic_load(&set[way])) != 0; way++) {
    if (held == *key) return WALK_COMPLETE;
  }
  if (!method_is_sound(parts)) return WALK_BAD_FRAME;
  if (!copy_names(parts, *key)) return WALK_BUFFER_FULL;
  atomic_store(&set[way < WAYS ? (uint64_t)way : *key / SETS % WAYS], *key);
  return WALK_COMPLETE;
}
