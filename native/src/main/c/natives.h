// Lets each C file bind its own native methods, which happens when their class is defined.
#pragma once

#include <jni.h>

typedef struct {
  const char *class_name;
  const JNINativeMethod *methods;
  size_t count;
} NativeBinding;

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

// Marks a parameter that a JNI or JVMTI signature demands and the function does not need.
#define UNUSED __attribute__((unused))

// The start of the parameter list of a static native method.
#define STATIC_NATIVE JNIEnv *jni UNUSED, jclass declaring_class UNUSED

// The linker gathers these into one array. Several files may bind methods of one class.
#define BIND_NATIVES(internal_class_name, method_array)                                     \
  __attribute__((                                                                           \
      used, aligned(sizeof(void *)),                                                        \
      section("native_bindings"))) static const NativeBinding binding_of_##method_array = { \
      internal_class_name, method_array, LENGTH_OF(method_array)}
