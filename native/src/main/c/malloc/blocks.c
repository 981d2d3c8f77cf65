#include "malloc/blocks.h"

// The first slots are for malloc's blocks, and are taken in turn. The rest are for mappings, which
// can be given back in part and so are searched.
#define HASHED_SLOTS (1 << BLOCK_FILTER_BITS)
#define MAPPING_SLOTS 16384
#define WAYS 16

#define EMPTY 0
#define TAKEN 1  // Not yet filled, or gone and not yet forgotten.

typedef struct {
  _Atomic uintptr_t address;
  _Atomic int64_t size;  // What is left of it.
  size_t whole_size;
  double weight;
} Block;

_Atomic uint16_t blocks_filter[1 << BLOCK_FILTER_BITS];
static Block blocks[HASHED_SLOTS + MAPPING_SLOTS];
static _Atomic size_t mapping_slots_used;

// The tokens of malloc's blocks, by their hashes. One address can be sampled and freed many times
// before its slots are forgotten.
static _Atomic uint32_t tokens[HASHED_SLOTS];
static _Atomic size_t next_slot;

static bool fill(size_t slot, const void *address, size_t size, double weight) {
  uintptr_t expected = EMPTY;
  Block *block = &blocks[slot];
  if (block->address != EMPTY ||
      !atomic_compare_exchange_strong(&block->address, &expected, TAKEN)) {
    return false;
  }
  block->size = block->whole_size = size;
  block->weight = weight;
  block->address = (uintptr_t)address;
  return true;
}

static bool replace_token(uintptr_t address, uint32_t old, uint32_t token) {
  size_t hash = blocks_hash((void *)address);
  for (size_t step = 0; step < WAYS; step++) {
    uint32_t expected = old;
    if (atomic_compare_exchange_strong(&tokens[(hash + step) % HASHED_SLOTS], &expected, token)) {
      blocks_filter[hash] += token != 0 ? 1 : -1;
      return true;
    }
  }
  return false;
}

static void end(size_t slot, uintptr_t address) {
  if (address > TAKEN && atomic_compare_exchange_strong(&blocks[slot].address, &address, TAKEN) &&
      slot < HASHED_SLOTS) {
    replace_token(address, slot + 1, 0);
  }
}

static uint32_t add_mapping(const void *address, size_t size, double weight) {
  for (size_t step = 0; step < MAPPING_SLOTS; step++) {
    if (fill(HASHED_SLOTS + step, address, size, weight)) {
      for (size_t used = mapping_slots_used; used <= step;) {
        if (atomic_compare_exchange_weak(&mapping_slots_used, &used, step + 1)) break;
      }
      return HASHED_SLOTS + step + 1;
    }
  }
  return 0;
}

uint32_t blocks_add(const void *address, size_t size, double weight, bool is_mapping) {
  if (is_mapping) return add_mapping(address, size, weight);
  for (size_t tries = 0; tries < WAYS; tries++) {
    // A run of slots may all be held.
    size_t slot = (next_slot += 1 + tries * tries * tries) % HASHED_SLOTS;
    if (fill(slot, address, size, weight)) {
      if (replace_token((uintptr_t)address, 0, slot + 1)) return slot + 1;
      blocks[slot].address = EMPTY;
      break;
    }
  }
  return 0;
}

void blocks_free(void *address) {
  for (size_t step = 0; step < WAYS; step++) {
    uint32_t token = tokens[(blocks_hash(address) + step) % HASHED_SLOTS];
    if (token != 0 && blocks[token - 1].address == (uintptr_t)address)
      end(token - 1, (uintptr_t)address);
  }
}

void blocks_unmap(const void *address, size_t size) {
  uintptr_t from = (uintptr_t)address, to = from + size;
  for (size_t slot = HASHED_SLOTS; slot < HASHED_SLOTS + mapping_slots_used; slot++) {
    Block *block = &blocks[slot];
    uintptr_t start = block->address, limit = start + block->whole_size;
    if (start <= TAKEN || to <= start || limit <= from) continue;
    int64_t gone = (to < limit ? to : limit) - (from > start ? from : start);
    if ((block->size -= gone) <= 0) {
      end(slot, start);
    } else if (from <= start || to >= limit) {
      // What was cut off may be mapped again by someone else.
      block->whole_size -= gone;
      if (from <= start) atomic_compare_exchange_strong(&block->address, &start, to);
    }
  }
}

int64_t blocks_held(uint32_t token) {
  const Block *block = &blocks[token - 1];
  return block->address > TAKEN ? block->size * block->weight : 0;
}

double blocks_weight(uint32_t token) {
  return blocks[token - 1].weight;
}

void blocks_forget(uint32_t token) {
  end(token - 1, blocks[token - 1].address);
  blocks[token - 1].address = EMPTY;
}

void blocks_forget_all(void) {
  for (uint32_t token = 1; token <= HASHED_SLOTS + MAPPING_SLOTS; token++) {
    if (blocks[token - 1].address != EMPTY) blocks_forget(token);
  }
}
