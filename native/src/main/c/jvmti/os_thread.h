// Finds what HotSpot and the kernel keep for a java.lang.Thread.
#pragma once

#include <jvmti.h>

// The calling thread, or its carrier if it is virtual. NULL with an exception pending.
jthread os_thread_current(JNIEnv *jni);
