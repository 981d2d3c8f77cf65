// Defines the Java classes that the build embedded in this library.
#pragma once

#include <jni.h>
#include <stdbool.h>

#define LOADER_CLASS "dev/borescope/internal/boot/AgentLoader"

// Creates the agent's class loader and returns one of its classes, or NULL with an exception
// pending. Call once.
jclass classes_load_entry_point(JNIEnv *jni, const char *internal_name);

// Returns the loader's class if any copy of this library has defined it, and otherwise NULL.
jclass classes_find_loader_class(JNIEnv *jni);

// Returns the agent's class loader, which another copy of this library may have created, or creates
// it. Returns NULL if that fails. One thread at a time.
jobject classes_loader(JNIEnv *jni);

// Binds the native methods of one of our classes. If that fails, an exception is pending.
bool classes_bind(JNIEnv *jni, jclass type, const char *internal_name);
