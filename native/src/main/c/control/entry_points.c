// The two ways to get a control socket: a dynamic load, and -agentpath:...=dormant.
#include <jvmti.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "agent.h"
#include "control/control.h"
#include "hotspot/flags.h"
#include "jvm_start.h"
#include "natives.h"

// The command knows this result of Agent_OnAttach. Positive ones are values of errno.
#define JVM_TOO_OLD (-17)

// Runs on the JVM's one attach thread, so everything slow waits for the first connection.
JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, char *options UNUSED, void *reserved UNUSED) {
  agent_vm = vm;
  return vm_release() < OLDEST_JDK ? JVM_TOO_OLD : control_listen();
}

void control_listen_or_explain(void) {
  int error = control_listen();
  if (error != 0) {
    fprintf(stderr,
            "borescope: cannot create the agent's socket in /tmp (%s); the application runs on "
            "without it\n",
            strerror(error));
  }
}

static void JNICALL on_vm_init(jvmtiEnv *jvmti, JNIEnv *jni UNUSED, jthread thread UNUSED) {
  control_listen_or_explain();
  (*jvmti)->DisposeEnvironment(jvmti);
}

static bool listen_at_vm_init(JavaVM *vm) {
  jvmtiEnv *jvmti;
  jvmtiEventCallbacks callbacks = {.VMInit = on_vm_init};
  return (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) == JNI_OK &&
         (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) == JVMTI_ERROR_NONE &&
         (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL) ==
             JVMTI_ERROR_NONE;
}

bool control_wants_dormant(const char *options) {
  return options != NULL && strcasecmp(options, "dormant") == 0;
}

void control_load_dormant(void) {
  if (jvm_start_watch()) {
    control_listen_or_explain();
  } else if (vm_release() < OLDEST_JDK || !listen_at_vm_init(agent_vm)) {
    fputs("borescope: this JVM is not HotSpot 17 or later; it runs on without the agent\n", stderr);
  }
}
