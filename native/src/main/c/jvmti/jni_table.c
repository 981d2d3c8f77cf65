// Counts calls of some JNI functions by replacing them in the JVM's table. The replacements are C:
// JNI is called in critical regions and with exceptions pending, where Java may not run.
#include "jni_hooks.h"
#include "jvmti/bridge.h"

// In the order of JniCallCounter.Function: result, name, parameters, arguments.
#define EACH_COUNTED(X)                                                          \
  X(jclass, FindClass, (const char *a), (a))                                     \
  X(jmethodID, GetMethodID, (jclass a, const char *b, const char *c), (a, b, c)) \
  X(jfieldID, GetFieldID, (jclass a, const char *b, const char *c), (a, b, c))   \
  X(jobject, NewGlobalRef, (jobject a), (a))                                     \
  X(void, DeleteGlobalRef, (jobject a), (a))                                     \
  X(jweak, NewWeakGlobalRef, (jobject a), (a))                                   \
  X(void, DeleteWeakGlobalRef, (jweak a), (a))                                   \
  X(const char *, GetStringUTFChars, (jstring a, jboolean * b), (a, b))          \
  X(void, ReleaseStringUTFChars, (jstring a, const char *b), (a, b))             \
  X(void *, GetPrimitiveArrayCritical, (jarray a, jboolean * b), (a, b))         \
  X(void, ReleasePrimitiveArrayCritical, (jarray a, void *b, jint c), (a, b, c))

#define DEFINE_COUNTER(result, name, parameters, arguments)              \
  static _Atomic jlong calls_of_##name;                                  \
  DEFINE_REAL(name);                                                     \
  static result JNICALL counted_##name(JNIEnv *jni, SPREAD parameters) { \
    calls_of_##name++;                                                   \
    return real_##name(jni, SPREAD arguments);                           \
  }
EACH_COUNTED(DEFINE_COUNTER)

#define HOOK_OF(result, name, parameters, arguments) JNI_HOOK(name, counted_##name),
static JniHook hooks[] = {EACH_COUNTED(HOOK_OF)};

FUNCTION(void, countJniCalls, "(JZ)V", jboolean on) {
  ENTER;
  succeeded(jni, jvmti, "SetJNIFunctionTable",
            jvmti == NULL ? JVMTI_ERROR_INVALID_ENVIRONMENT
                          : jni_hooks_switch(jvmti, hooks, LENGTH_OF(hooks), on));
}

#define READ_COUNTER(result, name, parameters, arguments) calls_of_##name,

NATIVE(jlongArray, jniCallCounts, "()[J") {
  return LONGS(EACH_COUNTED(READ_COUNTER));
}
