// A walk in progress.
#pragma once

#include <stdbool.h>

#include "cpu/cpu.h"
#include "walker/walker.h"

#define CONTINUATION "jdk/internal/vm/Continuation"

// Each step of a walk returns this to go on, or else the walk's outcome.
#define GO_ON ((Outcome)(-1))

typedef struct {
  Frame *frames;
  int count;
  uintptr_t thread, stack_low, stack_high;
  bool raw_methods;  // Whether frames hold the addresses of Methods, in place of keys and lines.
  bool sees_native;  // Whether native functions between Java frames are added.

  // NULL for a walk that stays out of the heap.
  VirtualThread *virtual_thread;

  // The pc or bytecode pointer of the innermost Java frame, or zero while there has been none.
  uintptr_t top_site;

  // Its index in the frames. A virtual thread that yields has one more above, which is not frozen.
  int top_index;
  bool is_yielding, may_be_freezing;

  // NULL unless the thread waits, and so is pinned if it is virtual.
  struct Pin *pin;
} Walk;

// In a full stack it adds nothing, and the next Java method ends the walk.
static inline void push_address(Walk *walk, FrameKind kind, uintptr_t pc) {
  if (walk->count < MAX_FRAMES) walk->frames[walk->count++] = frame_of(kind, pc);
}

static inline void push_remark(Walk *walk, Remark remark) {
  push_address(walk, FRAME_STUB, remark);
}

static inline bool in_stack(const Walk *walk, uintptr_t address) {
  return address >= walk->stack_low && address < walk->stack_high && address % WORD == 0;
}
