// The native methods of VmChecks.
#include <jni.h>

#define METHOD(name) JNICALL Java_dev_borescope_tests_jvmti_VmChecks_##name

JNIEXPORT jint METHOD(once)(JNIEnv *jni, jclass type) {
  return 1;
}

JNIEXPORT jint METHOD(twice)(JNIEnv *jni, jclass type) {
  return 2;
}

JNIEXPORT void METHOD(leakReferences)(JNIEnv *jni, jclass type, jint count) {
  while (count-- > 0) (*jni)->NewWeakGlobalRef(jni, type);
}
