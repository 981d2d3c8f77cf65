// The signal by which a thread is made to sample itself.
#pragma once

// A timer's value is this in its upper half and the thread's id in its lower.
#define TIMER_MARK 0x426F7265ULL

// Zero until NativeStacks.prepare has succeeded.
extern int sampler_signal;
