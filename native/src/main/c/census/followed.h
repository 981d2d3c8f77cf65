// The objects that the census follows, by weak references: those cost less than JVMTI's tags, which
// the JVM must hash. An object takes about 24 bytes until a collection has freed it.
#pragma once

#include <jni.h>
#include <stdbool.h>

typedef struct {
  jweak object;
  jint site, epoch;
} Followed;

// Returns false if there is no memory.
bool followed_add(JNIEnv *jni, jobject object, jint site, jint epoch);

// Says that references may have been cleared. Safe inside the collector.
void followed_note_collection(void);

unsigned followed_collections(void);

// Visits each object that has not been freed, and perhaps some that have. The threads that allocate
// wait meanwhile.
void followed_visit(JNIEnv *jni, void (*visit)(JNIEnv *, const Followed *, void *), void *data);
