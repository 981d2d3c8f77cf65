// The two ways to get a control socket: a dynamic load, and -agentpath:...=dormant.
#include <dlfcn.h>
#include <jvmti.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "agent.h"
#include "control/control.h"
#include "hotspot/vm_structs.h"
#include "natives.h"

#define OLDEST_JDK 17
#define FIRST_JDK_WITH_VIRTUAL_THREADS 21

// The command knows this result of Agent_OnAttach. Positive ones are values of errno.
#define JVM_TOO_OLD (-17)

#define START_POLL_MICROS 10000

static jint (*get_created_vms)(JavaVM **, jsize, jsize *);

// JVMTI would tell as well, but only through an environment. Returns 0 if this is not HotSpot.
static int jdk_release(void) {
  intptr_t address = vm_field("Abstract_VM_Version", "_vm_major_version");
  return address == VM_ABSENT ? 0 : *(const int *)address;
}

// Runs on the JVM's one attach thread, so everything slow waits for the first connection.
JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, char *options UNUSED, void *reserved UNUSED) {
  agent_vm = vm;
  return jdk_release() < OLDEST_JDK ? JVM_TOO_OLD : control_listen();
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

void control_load_dormant(JavaVM *vm) {
  agent_vm = vm;
  // The first JVMTI environment slows every virtual thread for good. The JDKs that have those also
  // report a JVM as created only once it is complete, which can stand in for VMInit.
  if (jdk_release() >= FIRST_JDK_WITH_VIRTUAL_THREADS) {
    get_created_vms = dlsym(RTLD_DEFAULT, "JNI_GetCreatedJavaVMs");
  }
  if (get_created_vms != NULL) {
    control_listen_or_explain();
  } else if (jdk_release() < OLDEST_JDK || !listen_at_vm_init(vm)) {
    fputs("borescope: this JVM is not HotSpot 17 or later; it runs on without the agent\n", stderr);
  }
}

void control_await_vm(void) {
  JavaVM *vm;
  jsize count = 0;
  while (get_created_vms != NULL && get_created_vms(&vm, 1, &count) == JNI_OK && count == 0) {
    usleep(START_POLL_MICROS);
  }
}
