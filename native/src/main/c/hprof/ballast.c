// The natives of the class Ballast. The reference is here because in a full heap no Java code can
// run to drop it, not even a listener. ResourceExhausted would be the natural moment, but HotSpot
// announces that event on standard output.
#include <jvmti.h>
#include <stdatomic.h>

#include "agent.h"
#include "natives.h"

static _Atomic jobject held;

static void hold(STATIC_NATIVE, jobject memory) {
  jobject old = atomic_exchange(&held, memory == NULL ? NULL : (*jni)->NewGlobalRef(jni, memory));
  if (old != NULL) (*jni)->DeleteGlobalRef(jni, old);
}

static jboolean is_held(STATIC_NATIVE) {
  return held != NULL;
}

static void JNICALL on_death(jvmtiEnv *jvmti UNUSED, JNIEnv *jni) {
  hold(jni, NULL, NULL);
}

// To begin an exit, the launcher needs room for a new Thread.
static void JNICALL on_main_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread UNUSED) {
  on_death(jvmti, jni);
}

static void JNICALL on_signal(jvmtiEnv *jvmti) {
  JNIEnv *jni;
  if ((*agent_vm)->GetEnv(agent_vm, (void **)&jni, JNI_VERSION_1_8) == JNI_OK) on_death(jvmti, jni);
}

static void watch(STATIC_NATIVE, jthread main) {
  jvmtiEnv *jvmti;
  if ((*agent_vm)->GetEnv(agent_vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK) return;
  jvmtiEventCallbacks callbacks = {
      .ThreadEnd = on_main_end, .VMDeath = on_death, .DataDumpRequest = on_signal};
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_THREAD_END, main);
  (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL);
  (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_DATA_DUMP_REQUEST, NULL);
}

static const JNINativeMethod ballast_methods[] = {
    {"watch", "(Ljava/lang/Thread;)V", watch},
    {"hold", "(Ljava/lang/Object;)V", hold},
    {"isHeld", "()Z", is_held},
};
BIND_NATIVES("dev/borescope/internal/agent/hprof/Ballast", ballast_methods);
