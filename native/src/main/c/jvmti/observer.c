// Tells the class Observers of each JVMTI call, while a trace asks for them.
#include "jvmti/bridge.h"

static jclass observers;
static jmethodID called;
_Atomic bool observing_calls;

void observe_call(JNIEnv *jni, jvmtiEnv *jvmti, const char *function, jvmtiError error) {
  // The observer may itself call JVMTI, as when it loads a class.
  static __thread bool inside;
  if (inside || jvmti == NULL || (*jni)->ExceptionCheck(jni)) return;
  inside = true;
  jstring name = new_string(jni, function);
  if (name != NULL) {
    (*jni)->CallStaticVoidMethod(jni, observers, called, environment_handle(jvmti), name, error);
  }
  (*jni)->ExceptionClear(jni);
  (*jni)->DeleteLocalRef(jni, name);
  inside = false;
}

static void observe_calls(JNIEnv *jni, jclass type, jboolean on) {
  if (observers == NULL) {
    called = (*jni)->GetStaticMethodID(jni, type, "called", "(J" STRING "I)V");
    observers = (*jni)->NewGlobalRef(jni, type);
  }
  observing_calls = on;
}

static const JNINativeMethod observer_methods[] = {{"observeCalls", "(Z)V", observe_calls}};
BIND_NATIVES(PACKAGE "Observers", observer_methods);
