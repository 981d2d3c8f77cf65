// The class ObjectGraph documents the natives. JNI reads any field safely, however it is laid out.
#include <classfile_constants.h>
#include <stdint.h>
#include <stdlib.h>

#include "agent.h"
#include "hotspot/flags.h"
#include "jvmti/bridge.h"
#include "natives.h"

// Twice the most that ObjectGraph adds. It is outside the heap, which is being measured.
enum { SLOTS = 1 << 20 };

static jint *seen;

static jboolean begin(STATIC_NATIVE) {
  free(seen);
  // Hashing an object would revoke its bias, which stops the thread that has it.
  bool is_safe = agent_spare_jvmti() != NULL && !vm_flag_is_on("UseBiasedLocking");
  seen = is_safe ? calloc(SLOTS, sizeof *seen) : NULL;
  return seen != NULL;
}

static void end(STATIC_NATIVE) {
  free(seen);
  seen = NULL;
}

static jlong size_if_new(STATIC_NATIVE, jobject object, jint hash) {
  uint32_t slot = (uint32_t)hash % SLOTS;
  for (; seen[slot] != 0; slot = (slot + 1) % SLOTS) {
    if (seen[slot] == hash) return 0;
  }
  seen[slot] = hash;
  jvmtiEnv *jvmti = agent_spare_jvmti();
  // Not zero even on an error, so that the caller counts the slot.
  jlong size = 1;
  (*jvmti)->GetObjectSize(jvmti, object, &size);
  return size;
}

static bool is_reference(jvmtiEnv *jvmti, jclass type, jfieldID field, bool is_static) {
  jint modifiers;
  char *descriptor;
  if ((*jvmti)->GetFieldModifiers(jvmti, type, field, &modifiers) != JVMTI_ERROR_NONE ||
      ((modifiers & JVM_ACC_STATIC) != 0) != is_static ||
      (*jvmti)->GetFieldName(jvmti, type, field, NULL, &descriptor, NULL) != JVMTI_ERROR_NONE) {
    return false;
  }
  bool result = descriptor[0] == 'L' || descriptor[0] == '[';
  release(jvmti, descriptor);
  return result;
}

static jlongArray references_of(STATIC_NATIVE, jclass type, jboolean are_static) {
  jvmtiEnv *jvmti = agent_spare_jvmti();
  jint count = 0, kept = 0;
  jfieldID *fields = NULL;
  if ((*jvmti)->GetClassFields(jvmti, type, &count, &fields) != JVMTI_ERROR_NONE) count = 0;
  for (jint index = 0; index < count; index++) {
    if (is_reference(jvmti, type, fields[index], are_static)) fields[kept++] = fields[index];
  }
  jlongArray ids = (*jni)->NewLongArray(jni, kept);
  for (jint index = 0; ids != NULL && index < kept; index++) {
    jlong id = (jlong)(intptr_t)fields[index];
    (*jni)->SetLongArrayRegion(jni, ids, index, 1, &id);
  }
  release(jvmti, fields);
  return ids;
}

static jobject read_field(STATIC_NATIVE, jobject object, jlong id) {
  return (*jni)->GetObjectField(jni, object, (jfieldID)(intptr_t)id);
}

static jobject read_static(STATIC_NATIVE, jclass type, jlong id) {
  return (*jni)->GetStaticObjectField(jni, type, (jfieldID)(intptr_t)id);
}

static jstring name_of(STATIC_NATIVE, jclass type, jlong id) {
  jvmtiEnv *jvmti = agent_spare_jvmti();
  char *name;
  if ((*jvmti)->GetFieldName(jvmti, type, (jfieldID)(intptr_t)id, &name, NULL, NULL) !=
      JVMTI_ERROR_NONE) {
    return (*jni)->NewStringUTF(jni, "?");
  }
  return take_string(jni, jvmti, name);
}

static const JNINativeMethod graph_methods[] = {
    {"begin", "()Z", begin},
    {"end", "()V", end},
    {"sizeIfNew", "(Ljava/lang/Object;I)J", size_if_new},
    {"referencesOf", "(Ljava/lang/Class;Z)[J", references_of},
    {"read", "(Ljava/lang/Object;J)Ljava/lang/Object;", read_field},
    {"readStatic", "(Ljava/lang/Class;J)Ljava/lang/Object;", read_static},
    {"nameOf", "(Ljava/lang/Class;J)Ljava/lang/String;", name_of},
};
BIND_NATIVES("dev/borescope/internal/agent/alloc/ObjectGraph", graph_methods);
