// The native methods of the workload Natives.
#include <jni.h>

#define METHOD(result, name) JNIEXPORT result Java_dev_borescope_tests_trace_Natives_##name

// More integers than either CPU has registers for, with floats between them.
METHOD(jdouble, mix)
(JNIEnv *jni, jclass type, jbyte a, jfloat b, jshort c, jchar d, jdouble e, jint f, jlong g,
 jboolean h, jint i, jint j, jlong k, jstring l) {
  (void)type;
  return a + b + c + d + e + f + g + h + i + j + k + (*jni)->GetStringLength(jni, l);
}

METHOD(jfloat, half)(JNIEnv *jni, jobject self, jfloat value) {
  (void)jni, (void)self;
  return value / 2;
}

METHOD(jobject, callBack)(JNIEnv *jni, jclass type, jcharArray secret) {
  jmethodID length = (*jni)->GetStaticMethodID(jni, type, "length", "([C)I");
  (*jni)->CallStaticIntMethod(jni, type, length, secret);
  return secret;
}

METHOD(void, fail)(JNIEnv *jni, jclass type) {
  (void)type;
  (*jni)->ThrowNew(jni, (*jni)->FindClass(jni, "java/lang/IllegalStateException"), "from C");
}

// Each binding to other code takes one of the wrappers that return floats.
METHOD(void, useUpWrappers)(JNIEnv *jni, jclass type) {
  static char never_called[64];
  for (size_t at = 0; at < sizeof never_called; at++) {
    (*jni)->RegisterNatives(jni, type, &(JNINativeMethod){"half", "(F)F", never_called + at}, 1);
  }
  (*jni)->UnregisterNatives(jni, type);
}
