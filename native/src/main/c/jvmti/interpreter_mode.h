// Lets a listener run compiled on a thread that HotSpot interprets for the listener's own event.
// Otherwise each call that delivery makes would be an event too, at twenty times the cost.
#pragma once

#include <jvmti.h>

typedef struct {
  volatile int *flag;  // NULL if the mode was not lifted
  unsigned changes;
} LiftedMode;

// Until interpreter_mode_restore, the calling thread may run compiled code and posts no method
// event. It does nothing for an event that does not make its thread interpreted.
LiftedMode interpreter_mode_lift(JNIEnv *jni, jint event);
void interpreter_mode_restore(LiftedMode lifted);
