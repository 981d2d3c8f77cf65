// What every native method of the class Calls is made of.
#pragma once

#include <jvmti.h>
#include <stdbool.h>

#include "jvmti/environment.h"
#include "natives.h"

#define PACKAGE "dev/borescope/internal/jvmti/"

// Parts of method descriptors. References cross as Object; Java's side has checked their types.
#define OBJECT "Ljava/lang/Object;"
#define OBJECTS "[Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"

// Takes the parentheses off a list that was passed to a macro as one argument.
#define SPREAD(...) __VA_ARGS__

// Binds, and begins the definition of, the static method of Calls that has the same name.
#define NATIVE(result, name, descriptor, ...)                                 \
  static result name(STATIC_NATIVE, ##__VA_ARGS__);                           \
  static const JNINativeMethod name##_method[] = {{#name, descriptor, name}}; \
  BIND_NATIVES(PACKAGE "Calls", name##_method);                               \
  static result name(STATIC_NATIVE, ##__VA_ARGS__)

// A native method whose first parameter is an environment's handle.
#define FUNCTION(result, name, descriptor, ...) \
  NATIVE(result, name, descriptor, jlong handle, ##__VA_ARGS__)

// Defines `jvmti`, which stays valid until the block ends, or is NULL if it was closed.
#define ENTER                                                              \
  __attribute__((cleanup(environment_release))) Environment *environment = \
      environment_acquire(handle);                                         \
  jvmtiEnv *jvmti UNUSED = environment == NULL ? NULL : environment->jvmti

// Calls a JVMTI function. If it fails the result is false, and an exception is pending unless the
// error is ABSENT_INFORMATION, which is an answer and reaches Java as null.
#define TRY(function, ...)   \
  succeeded(                 \
      jni, jvmti, #function, \
      jvmti == NULL ? JVMTI_ERROR_INVALID_ENVIRONMENT : (*jvmti)->function(jvmti, ##__VA_ARGS__))

// The same for a function that JDK 17's header lacks, by its number in the specification.
#define TRY_NEWER(function, number, parameters, ...)  \
  succeeded(                                          \
      jni, jvmti, #function,                          \
      jvmti == NULL ? JVMTI_ERROR_INVALID_ENVIRONMENT \
      : ((void *const *)*jvmti)[number - 1] == NULL   \
          ? JVMTI_ERROR_NOT_AVAILABLE                 \
          : ((jvmtiError(*) parameters)((void *const *)*jvmti)[number - 1])(jvmti, __VA_ARGS__))

void throw_failure(JNIEnv *jni, jvmtiEnv *jvmti, const char *function, jvmtiError error);

extern _Atomic bool observing_calls;
void observe_call(JNIEnv *jni, jvmtiEnv *jvmti, const char *function, jvmtiError error);

static inline bool succeeded(JNIEnv *jni, jvmtiEnv *jvmti, const char *function, jvmtiError error) {
  if (observing_calls) observe_call(jni, jvmti, function, error);
  if (error == JVMTI_ERROR_NONE) return true;
  if (error != JVMTI_ERROR_ABSENT_INFORMATION) throw_failure(jni, jvmti, function, error);
  return false;
}

// Each of the following does nothing and returns NULL while an exception is pending, so that a
// result can be put together with no check between its parts. Each take_ frees its argument.

void release(jvmtiEnv *jvmti, const void *memory);
jclass find_object_class(JNIEnv *jni);
jstring new_string(JNIEnv *jni, const char *text);
jstring take_string(JNIEnv *jni, jvmtiEnv *jvmti, char *text);
jbyteArray new_bytes(JNIEnv *jni, jint count, const void *bytes);
jbyteArray take_bytes(JNIEnv *jni, jvmtiEnv *jvmti, jint count, unsigned char *bytes);
jlongArray new_longs(JNIEnv *jni, jint count, const void *words);
jlongArray take_longs(JNIEnv *jni, jvmtiEnv *jvmti, jint count, void *words);
jobjectArray new_objects(JNIEnv *jni, jint count, const jobject *objects);
jobjectArray take_objects(JNIEnv *jni, jvmtiEnv *jvmti, jint count, jobject *objects);

// Stores a reference in an array and deletes it.
void put(JNIEnv *jni, jobjectArray array, jint index, jobject local);

// Tells -Xcheck:jni about the local references that a JVMTI function has just made.
void expect_references(JNIEnv *jni, jint count);

// Comes first in an allocation's callback. The -Xcheck:jni of JDK 17 charges the callback with the
// local references of the native method that allocated, and would warn on standard output.
void expect_callers_references(JNIEnv *jni);

// A long[] or an Object[] of the arguments: how a structure crosses to Java.
#define LONGS(...) new_longs(jni, LENGTH_OF(((jlong[]){__VA_ARGS__})), (jlong[]){__VA_ARGS__})
#define TUPLE(...) new_objects(jni, LENGTH_OF(((jobject[]){__VA_ARGS__})), (jobject[]){__VA_ARGS__})

// Memory that is freed when the block ends.
#define SCOPED __attribute__((cleanup(free_scoped)))
void free_scoped(void *pointer_to_memory);

// These return memory for SCOPED, or NULL with an exception pending.
void *allocate(JNIEnv *jni, size_t count, size_t size);
char *text_of(JNIEnv *jni, jstring string);
jobject *elements_of(JNIEnv *jni, jobjectArray array, jint *count);
