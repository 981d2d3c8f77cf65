#include "hotspot/thread_address.h"

uintptr_t thread_address(JNIEnv *jni, jobject thread) {
  static _Atomic jfieldID eetop;
  if (eetop == NULL) {
    jclass type = (*jni)->FindClass(jni, "java/lang/Thread");
    jfieldID field = type == NULL ? NULL : (*jni)->GetFieldID(jni, type, "eetop", "J");
    if (field == NULL) {
      (*jni)->ExceptionClear(jni);
      return 0;
    }
    eetop = field;
  }
  return (*jni)->GetLongField(jni, thread, eetop);
}
