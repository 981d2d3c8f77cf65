// Finds HotSpot's JavaThread for a java.lang.Thread.
#pragma once

#include <jni.h>
#include <stdint.h>

// Returns 0 for a thread that is virtual or not alive.
uintptr_t thread_address(JNIEnv *jni, jobject thread);
