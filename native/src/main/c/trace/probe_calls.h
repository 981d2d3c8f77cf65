// Calls the class TraceProbe from C, as traced bytecode does. Each step takes a token, which is a
// local reference, and deletes it; with a null one it does nothing. None leaves an exception
// pending, and none may be called with one.
#pragma once

#include <jni.h>
#include <stdbool.h>

// Call before any other, from a thread that can see the boot classes.
bool probe_prepare(JNIEnv *jni);

// As TraceProbe.maskAll(true).
void probe_mask_all(JNIEnv *jni);

// These two give null inside another step, since a probe calls native methods itself.
jobject probe_begin(JNIEnv *jni, jint method, jobject receiver, bool masked);
jobject probe_point(JNIEnv *jni, jint tracepoint);

// The type is 'J', 'D' or 'L'.
jobject probe_value(JNIEnv *jni, jobject token, char type, jvalue value);
jobject probe_commit(JNIEnv *jni, jobject token);

// The type may also be 'V' for no result, or 'T' for what was thrown.
void probe_exit(JNIEnv *jni, jobject token, char type, jvalue value);
