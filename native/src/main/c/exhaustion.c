// The natives of the class Exhaustion. No Java can run where the JVM reports that memory is gone,
// so the thread waits here while the tracer's thread runs the triggers.
#include <jvmti.h>
#include <stdbool.h>
#include <unistd.h>

#include "agent.h"
#include "natives.h"

#define NAP_MICROS 1000
#define MAX_NAPS 10000

static jvmtiEnv *environment;
static _Atomic jlong raised, handled;
static _Atomic bool waits;
static __thread bool is_handler;

static void JNICALL on_exhausted(jvmtiEnv *jvmti UNUSED, JNIEnv *jni UNUSED, jint flags UNUSED,
                                 const void *reserved UNUSED, const char *description UNUSED) {
  if (is_handler) return;
  jlong mine = ++raised;
  for (int naps = 0; waits && handled < mine; naps++) {
    // The handler may need a lock that this thread holds. That must cost only one wait.
    if (naps == MAX_NAPS) waits = false;
    usleep(NAP_MICROS);
  }
}

static void watch(STATIC_NATIVE, jboolean on) {
  jvmtiEventCallbacks callbacks = {.ResourceExhausted = on_exhausted};
  if (environment == NULL &&
      (*agent_vm)->GetEnv(agent_vm, (void **)&environment, JVMTI_VERSION_1_2) != JNI_OK) {
    return;
  }
  handled = raised;
  waits = on;
  (*environment)->SetEventCallbacks(environment, &callbacks, sizeof callbacks);
  (*environment)
      ->SetEventNotificationMode(environment, on ? JVMTI_ENABLE : JVMTI_DISABLE,
                                 JVMTI_EVENT_RESOURCE_EXHAUSTED, NULL);
}

static jlong pending(STATIC_NATIVE) {
  is_handler = true;
  return raised - handled;
}

static void release(STATIC_NATIVE, jlong count) {
  handled += count;
}

static const JNINativeMethod exhaustion_methods[] = {
    {"watch", "(Z)V", watch},
    {"pending", "()J", pending},
    {"release", "(J)V", release},
};
BIND_NATIVES("dev/borescope/internal/agent/trace/Exhaustion", exhaustion_methods);
