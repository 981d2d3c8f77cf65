// Clocks and errors, for the files that call the kernel.
#pragma once

#include <jni.h>
#include <stdint.h>
#include <time.h>

#define NANOS_PER_SECOND 1000000000

// The kernel's name for the precise CPU clock of a thread of this process.
static inline clockid_t thread_cpu_clock(int tid) {
  return (clockid_t)(~(unsigned)tid << 3 | 6);
}

// Returns -1 if the clock is gone. Signal-safe.
static inline int64_t clock_nanos(clockid_t clock) {
  struct timespec now;
  if (clock_gettime(clock, &now) != 0) return -1;
  return (int64_t)now.tv_sec * NANOS_PER_SECOND + now.tv_nsec;
}

// Throws an IOException with the text of errno.
void throw_errno(JNIEnv *jni);
