// The signal by which a thread is made to sample itself.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "cpu/cpu.h"
#include "sampler/ring.h"

// A timer's value is this in its upper half, then a byte with its TimerUse, then the thread's id.
#define TIMER_MARK 0x426F7265ULL
#define TIMER_TID_BITS 24

typedef enum { TIMER_INTERVAL, TIMER_EVERY_TICK, TIMER_WALL } TimerUse;

// The period of a timer that is to fire at every tick that finds its thread running.
#define EVERY_TICK_NANOS 1000

// Marks the calling thread as in our C code, which leaves no frame on the Java stack. Its samples
// are then Borescope's, whatever library it has called. Calls do not nest.
void sampler_own_work(bool inside);

// Zero until NativeStacks.prepare has succeeded.
extern int sampler_signal;

// The CPU time for which one sample stands, and the time between the kernel's ticks.
extern _Atomic int64_t sampler_interval, sampler_tick;

// Where a hook's caller goes on. Every function of ours has a frame pointer.
#define CALLER                                                                 \
  (Position) {                                                                 \
    (uintptr_t) __builtin_return_address(0), (uintptr_t)__builtin_dwarf_cfa(), \
        *(uintptr_t *)__builtin_frame_address(0)                               \
  }

// Samples the calling thread as if a signal had found it at a position further up its stack.
// Returns false if the ring is full.
bool sampler_sample_caller(RecordType type, uint32_t signals, Position caller);
