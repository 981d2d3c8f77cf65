#include "jvmti/os_thread.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "hotspot/thread_address.h"
#include "hotspot/vm_structs.h"
#include "jvmti/bridge.h"
#include "safe_copy.h"

static intptr_t os_thread_offset, id_offset;
static pthread_once_t offsets_found = PTHREAD_ONCE_INIT;

static void find_offsets(void) {
  os_thread_offset = vm_field("JavaThread", "_osthread");
  if (os_thread_offset == VM_ABSENT) os_thread_offset = vm_field("Thread", "_osthread");
  id_offset = vm_field("OSThread", "_thread_id");
}

jthread os_thread_current(JNIEnv *jni) {
  const char *descriptor = "()Ljava/lang/Thread;";
  jclass type = (*jni)->FindClass(jni, "java/lang/Thread");
  if (type == NULL) return NULL;
  jmethodID current = (*jni)->GetStaticMethodID(jni, type, "currentCarrierThread", descriptor);
  (*jni)->ExceptionClear(jni);
  if (current == NULL) current = (*jni)->GetStaticMethodID(jni, type, "currentThread", descriptor);
  jthread thread = current == NULL ? NULL : (*jni)->CallStaticObjectMethod(jni, type, current);
  return (*jni)->ExceptionCheck(jni) ? NULL : thread;
}

// Returns 0 for a thread that has no kernel thread of its own. No thread means the current one.
NATIVE(jint, osThreadId, "(" OBJECT ")I", jthread thread) {
  if (thread == NULL) return syscall(SYS_gettid);
  pthread_once(&offsets_found, find_offsets);
  uintptr_t java_thread = thread_address(jni, thread);
  if (java_thread == 0) return 0;
  if (os_thread_offset == VM_ABSENT || id_offset == VM_ABSENT) {
    throw_failure(jni, NULL, "osThreadId", JVMTI_ERROR_NOT_AVAILABLE);
    return 0;
  }
  intptr_t os_thread;
  pid_t id;
  bool copied = copy_safely(&os_thread, java_thread + os_thread_offset, sizeof os_thread) &&
                copy_safely(&id, os_thread + id_offset, sizeof id);
  // The field is cleared before the thread is freed, so if it is unchanged the copies are true.
  return copied && thread_address(jni, thread) == java_thread ? id : 0;
}
