#include "walker/frame_memo.h"

#include <stdatomic.h>

#include "hash.h"

#define SLOTS (1 << 16)

// The seal is (key's upper half << 32 | caller's scope), masked by a hash of the frame.
static struct {
  _Alignas(16) _Atomic uint64_t seal;
  _Atomic Frame frame;
} slots[SLOTS];

bool memo_recall(uint64_t compilation, uint64_t place, Memo *memo) {
  uint64_t key = hash_mix(compilation, place);
  Frame frame = atomic_load_explicit(&slots[key % SLOTS].frame, memory_order_acquire);
  uint64_t seal = atomic_load_explicit(&slots[key % SLOTS].seal, memory_order_relaxed);
  seal ^= hash_mix(0, frame);
  *memo = (Memo){frame, seal};
  return frame != 0 && seal >> 32 == key >> 32;
}

void memo_keep(uint64_t compilation, uint64_t place, Memo memo) {
  uint64_t key = hash_mix(compilation, place);
  uint64_t seal = (key >> 32 << 32 | memo.caller_scope) ^ hash_mix(0, memo.frame);
  atomic_store_explicit(&slots[key % SLOTS].seal, seal, memory_order_relaxed);
  // Whoever recalls the frame must also find its method's names already in the ring.
  atomic_store_explicit(&slots[key % SLOTS].frame, memo.frame, memory_order_release);
}
