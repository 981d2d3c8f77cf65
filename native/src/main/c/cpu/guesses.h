// For each CPU's top_frame.c.
#pragma once

#include "cpu/cpu.h"
#include "hotspot/code_cache.h"
#include "natives.h"

// Only generated code can be the caller that the walker is looking for.
static inline void guess(Guesses *guesses, uintptr_t pc, uintptr_t sp, uintptr_t fp) {
  if (guesses->count < (int)LENGTH_OF(guesses->at) && code_cache_holds(pc)) {
    guesses->at[guesses->count++] = (Position){pc, sp, fp};
  }
}

static inline void guess_position(Guesses *guesses, Position caller) {
  guess(guesses, caller.pc, caller.sp, caller.fp);
}
