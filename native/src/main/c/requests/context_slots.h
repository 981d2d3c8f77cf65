// Where threads leave the request that they work for, so that a sample can carry it. The class
// ContextSlots writes them, and RawContext reads the words.
#pragma once

#include <stdint.h>

#define CONTEXT_WORDS 4

typedef uint64_t Context[CONTEXT_WORDS];

// Copies a thread's context and returns CONTEXT_WORDS, or zero if it has none. The Java id is zero
// for a platform thread. Signal-safe.
int context_of(int kernel_id, int64_t virtual_java_id, Context to);
