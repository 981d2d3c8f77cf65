// The sampled blocks of native memory, from their allocation until the feed has seen them go.
// Nothing here takes a lock or allocates. A token is a block's place, from one.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BLOCK_FILTER_BITS 16

// By the hash of an address: how many followed blocks have that hash.
extern _Atomic uint16_t blocks_filter[1 << BLOCK_FILTER_BITS];

static inline size_t blocks_hash(const void *address) {
  return (uintptr_t)address * 0x9E3779B97F4A7C15 >> (64 - BLOCK_FILTER_BITS);
}

// False for nearly every block that is not followed, in one read.
static inline bool blocks_may_have(const void *address) {
  return atomic_load_explicit(&blocks_filter[blocks_hash(address)], memory_order_relaxed) != 0;
}

// Returns its token, or zero if there is no room. It stands for `weight` blocks like it. An
// earlier block of malloc's at its address must have been freed here.
uint32_t blocks_add(const void *address, size_t size, double weight, bool is_mapping);

// Call before the memory is given back, since its address may be handed out again at once.
void blocks_free(void *address);
void blocks_unmap(const void *address, size_t size);

// The bytes that a block still stands for; zero once it has gone.
int64_t blocks_held(uint32_t token);

// How many blocks it stands for.
double blocks_weight(uint32_t token);

// Its token may then be given to another.
void blocks_forget(uint32_t token);
void blocks_forget_all(void);
