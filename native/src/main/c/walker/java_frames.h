// Adds Java methods to a walk in progress.
#pragma once

#include "hotspot/code_cache.h"
#include "hotspot/methods.h"
#include "walker/walker.h"

typedef struct {
  Frame *frames;
  int count;
  uintptr_t thread, stack_low, stack_high;
  bool raw_methods;  // Whether frames hold the addresses of Methods, in place of keys and lines.
} Walk;

// Each step of a walk returns this to go on, or else the walk's outcome.
#define GO_ON ((Outcome)(-1))

Outcome push_method(Walk *walk, const MethodParts *parts, int bci, FrameKind kind);

// Adds a compiled method and those inlined into it at pc.
Outcome push_compiled(Walk *walk, const Code *code, uintptr_t pc);

// Adds a compiled method alone.
Outcome push_outermost(Walk *walk, const Code *code, int bci);
