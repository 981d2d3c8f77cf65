#include "jvmti/deoptimisation.h"

#include "hotspot/thread_address.h"
#include "hotspot/vm_structs.h"
#include "jvmti/bridge.h"
#include "jvmti/os_thread.h"

// A run of JavaThread's fields. HotSpot publishes the offset of only the last.
typedef struct {
  JNIEnv jni;
  void *deopt_mark, *deopt_nmethod, *vframe_array_head;
} ThreadFields;

bool deoptimisation_in_progress(JNIEnv *jni) {
  return ((const ThreadFields *)jni)->deopt_nmethod != NULL;
}

NATIVE(jboolean, canSeeDeoptimisation, "()Z") {
  intptr_t offset = vm_field("JavaThread", "_vframe_array_head");
  jthread current = os_thread_current(jni);
  if (offset == VM_ABSENT || current == NULL) return false;
  const ThreadFields *fields = (const ThreadFields *)jni;
  return thread_address(jni, current) + offset == (uintptr_t)&fields->vframe_array_head &&
         fields->deopt_mark == NULL && fields->deopt_nmethod == NULL;
}
