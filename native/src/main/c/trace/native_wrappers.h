// Functions that stand in for native methods of any signature, and put probes around their calls.
#pragma once

#include <jni.h>
#include <stdbool.h>

// The roles of a probe, as in NativeProbe.
enum { POINT, METHOD, WITH_VALUES, MASKED };

// What a wanted method's wrappers record. It is never freed, since a call may be in progress.
typedef struct {
  const char *owner, *name, *descriptor;
  _Atomic jint method, role, tracepoint;  // as in NativeProbe.want
  _Atomic bool is_missed, is_reported;
} NativeProbes;

typedef struct {
  NativeProbes *probes;
  jmethodID method;
  void *code, *wrapper;
} Wrapping;

// Returns the wrapper of a method's code, or null if none is left. For one thread at a time.
void *wrappers_take(NativeProbes *probes, jmethodID method, void *code);

bool wrappers_contain(const void *code);

// Each that has been taken, from zero up; then null.
const Wrapping *wrappers_at(int index);
