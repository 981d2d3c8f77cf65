// The natives of the class Internals, with which a thread dump sees what no API tells.
#include "hotspot/vm_structs.h"
#include "natives.h"
#include "safe_copy.h"

// Unlike opening a package, this changes nothing for the application.
static void unlock(STATIC_NATIVE, jobject member) {
  jfieldID flag = (*jni)->GetFieldID(jni, (*jni)->GetObjectClass(jni, member), "override", "Z");
  if (flag != NULL) (*jni)->SetBooleanField(jni, member, flag, JNI_TRUE);
}

static jlong offset_of(STATIC_NATIVE, jstring type, jstring field) {
  const char *type_name = (*jni)->GetStringUTFChars(jni, type, NULL);
  if (type_name == NULL) return VM_ABSENT;
  const char *field_name = (*jni)->GetStringUTFChars(jni, field, NULL);
  jlong offset = field_name == NULL ? VM_ABSENT : vm_field(type_name, field_name);
  if (field_name != NULL) (*jni)->ReleaseStringUTFChars(jni, field, field_name);
  (*jni)->ReleaseStringUTFChars(jni, type, type_name);
  return offset;
}

static jlong long_at(STATIC_NATIVE, jlong address) {
  jlong value;
  return copy_safely(&value, address, sizeof value) ? value : 0;
}

static jint int_at(STATIC_NATIVE, jlong address) {
  jint value;
  return copy_safely(&value, address, sizeof value) ? value : 0;
}

static void copy(STATIC_NATIVE, jlong address, jbyteArray to) {
  jbyte bytes[MAX_COPY_BYTES];
  jsize length = (*jni)->GetArrayLength(jni, to);
  if (length > MAX_COPY_BYTES) length = MAX_COPY_BYTES;
  if (length > 0 && copy_safely(bytes, address, length)) {
    (*jni)->SetByteArrayRegion(jni, to, 0, length, bytes);
  }
}

static jlong look_up(JNIEnv *jni, jstring text, intptr_t (*table)(const char *)) {
  const char *name = (*jni)->GetStringUTFChars(jni, text, NULL);
  if (name == NULL) return VM_ABSENT;
  jlong found = table(name);
  (*jni)->ReleaseStringUTFChars(jni, text, name);
  return found;
}

static jlong size_of(STATIC_NATIVE, jstring type) {
  return look_up(jni, type, vm_size_of);
}

static jlong constant(STATIC_NATIVE, jstring name) {
  return look_up(jni, name, vm_constant);
}

static const JNINativeMethod internals_methods[] = {
    {"unlock", "(Ljava/lang/reflect/AccessibleObject;)V", unlock},
    {"offsetOf", "(Ljava/lang/String;Ljava/lang/String;)J", offset_of},
    {"sizeOf", "(Ljava/lang/String;)J", size_of},
    {"constant", "(Ljava/lang/String;)J", constant},
    {"copy", "(J[B)V", copy},
    {"longAt", "(J)J", long_at},
    {"intAt", "(J)I", int_at},
};
BIND_NATIVES("dev/borescope/internal/agent/platform/Internals", internals_methods);
