// Reads memory that may be unmapped. A faulting read gives zero and the application never knows.
// Every function but guard_install is signal-safe, and none may be used before that succeeds.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cpu/cpu.h"

// Puts a fault handler in front of the JVM's, for the life of the process.
bool guard_install(void);

// The narrower reads go through the aligned word, so that none strays into the next page.
// A value must not straddle two words.
static inline uintptr_t load_part(uintptr_t address) {
  return load_word(address & ~(uintptr_t)7) >> 8 * (address & 7);
}

static inline uint8_t load_u8(uintptr_t address) {
  return load_part(address);
}

static inline uint16_t load_u16(uintptr_t address) {
  return load_part(address);
}

static inline int32_t load_i32(uintptr_t address) {
  return load_part(address);
}

// Reads eight bytes at any alignment.
static inline uint64_t load_bytes(uintptr_t address) {
  uint64_t bytes = load_part(address);
  if (address & 7) bytes |= load_word((address | 7) + 1) << (64 - 8 * (address & 7));
  return bytes;
}
