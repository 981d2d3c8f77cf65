// Adds native functions to a walk in progress.
#pragma once

#include "walker/walk.h"

typedef enum { REACHED_GENERATED_CODE, REACHED_ROOT, REACHED_SIGNAL, LOST_THE_TRAIL } NativeEnd;

// Adds the function at a position and its native callers, and leaves the position at the frame that
// follows. The context is that which was interrupted there, or NULL if the pc is a return address.
NativeEnd push_native_frames(Walk *walk, Position *at, const void *context);

// For a function of ours that calls a library's for the application. It is left out of its callee's
// stacks, whose time would otherwise count as Borescope's own.
#define IN_NO_STACK __attribute__((noinline, section("stackless_code")))
