// The class PauseClock documents the natives.
#include <stdatomic.h>

#include "agent.h"
#include "linux.h"
#include "natives.h"

// Never disposed of, since a callback may be running.
static jvmtiEnv *jvmti;
static _Atomic int64_t paused_nanos, began_at;

static void JNICALL on_start(jvmtiEnv *environment UNUSED) {
  began_at = clock_nanos(CLOCK_MONOTONIC);
}

static void JNICALL on_finish(jvmtiEnv *environment UNUSED) {
  int64_t start = atomic_exchange(&began_at, 0);
  if (start != 0) paused_nanos += clock_nanos(CLOCK_MONOTONIC) - start;
}

static void listen_to_pauses(jvmtiEventMode mode) {
  (*jvmti)->SetEventNotificationMode(jvmti, mode, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, NULL);
  (*jvmti)->SetEventNotificationMode(jvmti, mode, JVMTI_EVENT_GARBAGE_COLLECTION_START, NULL);
}

static jlong start(STATIC_NATIVE) {
  jvmtiCapabilities wanted = {.can_generate_garbage_collection_events = 1};
  jvmtiEventCallbacks callbacks = {.GarbageCollectionStart = on_start,
                                   .GarbageCollectionFinish = on_finish};
  began_at = 0;
  if ((jvmti != NULL || !(*agent_vm)->GetEnv(agent_vm, (void **)&jvmti, JVMTI_VERSION_11)) &&
      !(*jvmti)->AddCapabilities(jvmti, &wanted) &&
      !(*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks)) {
    listen_to_pauses(JVMTI_ENABLE);
  }
  return (uintptr_t)&paused_nanos;
}

static void stop(STATIC_NATIVE) {
  if (jvmti != NULL) listen_to_pauses(JVMTI_DISABLE);
}

static const JNINativeMethod clock_methods[] = {
    {"start", "()J", start},
    {"stop", "()V", stop},
};
BIND_NATIVES("dev/borescope/internal/agent/requests/tracking/PauseClock", clock_methods);
