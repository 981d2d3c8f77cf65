// Keeps the events of exceptions for a thread that has no stack left to run a listener on, as when
// it overflows, and delivers them in order once it has unwound.
#pragma once

#include "jvmti/upcall.h"

// Returns whether it has taken the event, which counts as missed until it is delivered.
bool late_events_keep(jvmtiEnv *jvmti, JNIEnv *jni, jint event, const EventData *data);

// Delivers the calling thread's, if it has the stack for that. It is cheap while there are none.
void late_events_deliver(JNIEnv *jni);
