#include "jvmti/interpreter_mode.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "agent.h"
#include "hotspot/thread_address.h"
#include "hotspot/vm_structs.h"
#include "jvmti/bridge.h"
#include "jvmti/os_thread.h"

// From a thread's JNIEnv to its JavaThread::_interp_only_mode, which HotSpot does not publish.
// Zero until it is proved.
static _Atomic intptr_t flag_distance;

// The calls that switch an event: those begun in the high half, those in progress in the low.
static _Atomic unsigned changes;
#define IN_PROGRESS 0xffffu

static bool makes_interpreted(jint event) {
  return event == JVMTI_EVENT_SINGLE_STEP ||
         (event >= JVMTI_EVENT_FIELD_ACCESS && event <= JVMTI_EVENT_METHOD_EXIT);
}

LiftedMode interpreter_mode_lift(JNIEnv *jni, jint event) {
  if (flag_distance == 0 || !makes_interpreted(event)) return (LiftedMode){0};
  LiftedMode lifted = {(volatile int *)((char *)jni + flag_distance), changes};
  if ((lifted.changes & IN_PROGRESS) != 0 || *lifted.flag != 1) return (LiftedMode){0};
  *lifted.flag = 0;
  return lifted;
}

// Switching any event has HotSpot work out again which threads it must interpret.
static void recompute_modes(void) {
  jvmtiEnv *jvmti = agent_spare_jvmti();
  if (jvmti != NULL) {
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_DISABLE, JVMTI_EVENT_DATA_DUMP_REQUEST, NULL);
  }
}

// Every frame below the callback is still interpreted, so the flag alone puts things back.
void interpreter_mode_restore(LiftedMode lifted) {
  if (lifted.flag == NULL) return;
  __atomic_store_n(lifted.flag, 1, __ATOMIC_SEQ_CST);
  if (changes == lifted.changes) return;
  // The event may have been switched off while the thread seemed to have left the mode already.
  recompute_modes();
  // The JVM's decrement is not atomic, and can have crossed our store.
  if (*lifted.flag < 0) {
    *lifted.flag = 1;
    recompute_modes();
  }
}

static void JNICALL ignore_entry(jvmtiEnv *jvmti UNUSED, JNIEnv *jni UNUSED, jthread thread UNUSED,
                                 jmethodID method UNUSED) {
}

// The index of the only int of the calling thread that follows its method events, or -1.
static int find_flag(jvmtiEnv *jvmti, const volatile int *fields, int count) {
  SCOPED bool *differs = calloc(count, sizeof *differs);
  jthread current;
  if (differs == NULL || (*jvmti)->GetCurrentThread(jvmti, &current)) return -1;
  for (int round = 0; round < 5; round++) {
    int on = round % 2;
    if ((*jvmti)->SetEventNotificationMode(jvmti, on, JVMTI_EVENT_METHOD_ENTRY, current)) return -1;
    for (int at = 0; at < count; at++) differs[at] |= fields[at] != on;
  }
  bool *first = memchr(differs, false, count);
  return first != NULL && first == memrchr(differs, false, count) ? first - differs : -1;
}

// It fails on a thread that is interpreted already, so a few later calls try again.
NATIVE(void, findInterpreterMode, "()V") {
  static _Atomic int attempts;
  if (flag_distance != 0 || attempts++ >= 3) return;
  intptr_t size = vm_size_of("JavaThread");
  jthread carrier = os_thread_current(jni);
  char *thread = carrier == NULL ? NULL : (char *)thread_address(jni, carrier);
  jvmtiEnv *jvmti;
  if (size == VM_ABSENT || thread == NULL || (char *)jni < thread || (char *)jni >= thread + size ||
      (*agent_vm)->GetEnv(agent_vm, (void **)&jvmti, JVMTI_VERSION_11) != JNI_OK) {
    return;
  }
  jvmtiCapabilities entries = {.can_generate_method_entry_events = 1};
  jvmtiEventCallbacks callbacks = {.MethodEntry = ignore_entry};
  if ((*jvmti)->AddCapabilities(jvmti, &entries) == JVMTI_ERROR_NONE &&
      (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) == JVMTI_ERROR_NONE) {
    int index = find_flag(jvmti, (int *)thread, size / sizeof(int));
    if (index >= 0) flag_distance = thread + index * sizeof(int) - (char *)jni;
  }
  (*jvmti)->DisposeEnvironment(jvmti);
}

FUNCTION(void, SetEventNotificationMode, "(JZI" OBJECT ")V", jboolean on, jint event,
         jthread thread) {
  ENTER;
  changes += IN_PROGRESS + 2;
  TRY(SetEventNotificationMode, on, event, thread);
  changes--;
}
