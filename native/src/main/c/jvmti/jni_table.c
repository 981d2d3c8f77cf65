// Counts calls of some JNI functions by replacing them in the JVM's table. The replacements are C:
// JNI is called in critical regions and with exceptions pending, where Java may not run.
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

#define SPREAD(...) __VA_ARGS__

#define DEFINE_COUNTER(result, name, parameters, arguments)              \
  static _Atomic jlong calls_of_##name;                                  \
  static result(JNICALL *real_##name)(JNIEnv *, SPREAD parameters);      \
  static result JNICALL counted_##name(JNIEnv *jni, SPREAD parameters) { \
    calls_of_##name++;                                                   \
    return real_##name(jni, SPREAD arguments);                           \
  }
EACH_COUNTED(DEFINE_COUNTER)

// If another agent has since wrapped an entry, it calls ours, which then has to stay as it is.
#define SWITCH_COUNTER(result, name, parameters, arguments) \
  static bool installed_##name;                             \
  if (on && !installed_##name) {                            \
    real_##name = table->name;                              \
    table->name = counted_##name;                           \
    installed_##name = true;                                \
  } else if (!on && table->name == counted_##name) {        \
    table->name = real_##name;                              \
    installed_##name = false;                               \
  }

// Java calls this from one thread at a time.
FUNCTION(void, countJniCalls, "(JZ)V", jboolean on) {
  ENTER;
  // The JVM's copy has the length of the JVM's table, which may be longer than this header's.
  jniNativeInterface *table;
  if (!TRY(GetJNIFunctionTable, &table)) return;
  EACH_COUNTED(SWITCH_COUNTER)
  TRY(SetJNIFunctionTable, table);
  release(jvmti, table);
}

#define READ_COUNTER(result, name, parameters, arguments) calls_of_##name,

NATIVE(jlongArray, jniCallCounts, "()[J") {
  return LONGS(EACH_COUNTED(READ_COUNTER));
}
