#pragma once

#include <stdint.h>

// Folds a value into a hash, so that every bit of both reaches every bit of the result.
static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
  const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  hash = (hash ^ value) * golden_ratio;
  hash = (hash ^ hash >> 32) * golden_ratio;
  return hash ^ hash >> 32;
}
