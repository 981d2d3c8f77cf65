#include "jni_hooks.h"

#include <pthread.h>

static void switch_entry(void **entry, JniHook *hook, bool on) {
  if (on && !hook->is_installed) {
    *hook->real = *entry;
    *entry = hook->hook;
    hook->is_installed = true;
  } else if (!on && *entry == hook->hook) {
    *entry = *hook->real;
    hook->is_installed = false;
  }
}

jvmtiError jni_hooks_switch(jvmtiEnv *jvmti, JniHook *hooks, size_t count, bool on) {
  // The table is replaced whole, so of two changes that overlapped, one would be lost.
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  // The JVM's copy has the length of the JVM's table, which may be longer than this header's.
  jniNativeInterface *table;
  jvmtiError error = (*jvmti)->GetJNIFunctionTable(jvmti, &table);
  if (error == JVMTI_ERROR_NONE) {
    for (JniHook *hook = hooks; hook < hooks + count; hook++) {
      switch_entry((void **)((char *)table + hook->offset), hook, on);
    }
    error = (*jvmti)->SetJNIFunctionTable(jvmti, table);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)table);
  }
  pthread_mutex_unlock(&lock);
  return error;
}
