// Puts functions of ours into the JVM's table of JNI functions, and takes them out again.
#pragma once

#include <jvmti.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
  size_t offset;  // in the table
  void *hook;
  void **real;
  bool is_installed;
} JniHook;

// Defines real_NAME, through which the hook for that function passes its call on.
#define DEFINE_REAL(name) static typeof(((jniNativeInterface *)NULL)->name) real_##name

#define JNI_HOOK(name, hook) \
  { offsetof(jniNativeInterface, name), hook, (void **)&real_##name, false }

// Pauses the JVM. A hook that another has since wrapped is called by that one, so it stays in.
jvmtiError jni_hooks_switch(jvmtiEnv *jvmti, JniHook *hooks, size_t count, bool on);
