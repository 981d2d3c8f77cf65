// Finds what HotSpot and the kernel keep for a java.lang.Thread.
#pragma once

#include <jvmti.h>
#include <stdint.h>

// The calling thread, or its carrier if it is virtual. NULL with an exception pending.
jthread os_thread_current(JNIEnv *jni);

// The address of its JavaThread; 0 if it is virtual or not alive.
uintptr_t os_thread_address(JNIEnv *jni, jthread thread);
