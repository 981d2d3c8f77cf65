// The entry points of -agentpath and -javaagent. No Java runs while the first loads, so it waits
// for VMInit and then hands over.
#include "agent.h"

#include <jvmti.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "archive.h"
#include "classes.h"
#include "control/control.h"
#include "hotspot/debug_info.h"
#include "hotspot/dependencies.h"
#include "hotspot/flags.h"
#include "hprof/load.h"
#include "jvm_start.h"
#include "jvmti/events.h"
#include "jvmti/load.h"
#include "natives.h"

#define ENTRY_CLASS "dev/borescope/internal/agent/Agent"
#define SECOND_LOAD "borescope: the agent is already loaded in this JVM; ignoring the second load\n"

JavaVM *agent_vm;
static char *agent_options;
static const char *entry_method = "start";

jvmtiEnv *agent_spare_jvmti(void) {
  static jvmtiEnv *_Atomic spare;
  jvmtiEnv *opened;
  if (spare == NULL && (*agent_vm)->GetEnv(agent_vm, (void **)&opened, JVMTI_VERSION_1_2) == JNI_OK)
    spare = opened;
  return spare;
}

static jboolean call_entry_point(JNIEnv *jni) {
  jclass entry_class = classes_load_entry_point(jni, ENTRY_CLASS);
  if (entry_class == NULL) return JNI_FALSE;
  const char *name = hprof_is_selected() ? "startHprof" : entry_method;
  jmethodID start = (*jni)->GetStaticMethodID(jni, entry_class, name, "([B)V");
  if (start == NULL) return JNI_FALSE;
  jsize length = strlen(agent_options);
  jbyteArray options = (*jni)->NewByteArray(jni, length);
  if (options == NULL) return JNI_FALSE;
  (*jni)->SetByteArrayRegion(jni, options, 0, length, (const jbyte *)agent_options);
  (*jni)->CallStaticVoidMethod(jni, entry_class, start, options);
  return !(*jni)->ExceptionCheck(jni);
}

// Another copy of this library, at another path, shares no variable with this one.
static jboolean another_copy_started(JNIEnv *jni) {
  return classes_find_loader_class(jni) != NULL;
}

static void hand_over(JNIEnv *jni) {
  if (archive_bars_agent(jni)) return;
  if (another_copy_started(jni)) {
    fputs(SECOND_LOAD, stderr);
  } else if (!call_entry_point(jni)) {
    (*jni)->ExceptionClear(jni);
    fputs("borescope: the agent could not start; the application runs on without it\n", stderr);
  }
}

static void JNICALL on_vm_init(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread UNUSED) {
  jint version = 0;
  (*jvmti)->GetVersionNumber(jvmti, &version);
  if ((version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR < OLDEST_JDK) {
    fputs("borescope: this JVM is older than 17; it runs on without the agent\n", stderr);
  } else {
    hand_over(jni);
  }
}

// Not a daemon, so that a JVM whose main method has returned waits for the start to finish.
static void *hand_over_beside_main(void *unused UNUSED) {
  jvm_start_await();
  JNIEnv *jni;
  JavaVMAttachArgs arguments = {.version = JNI_VERSION_1_8, .name = "borescope start"};
  if ((*agent_vm)->AttachCurrentThread(agent_vm, (void **)&jni, &arguments) == JNI_OK) {
    hand_over(jni);
    (*agent_vm)->DetachCurrentThread(agent_vm);
  }
  return NULL;
}

// VMInit would need a JVMTI environment, which is what cpu=light does without.
static bool start_beside_main(void) {
  pthread_t thread;
  entry_method = "startBesideMain";
  if (pthread_create(&thread, NULL, hand_over_beside_main, NULL) == 0) {
    pthread_detach(thread);
    return true;
  }
  entry_method = "start";
  return false;
}

JNIEXPORT void JNICALL Java_dev_borescope_internal_javaagent_JavaAgent_start(JNIEnv *jni,
                                                                             jclass type UNUSED,
                                                                             jbyteArray options) {
  if (agent_options != NULL) {
    fputs(SECOND_LOAD, stderr);
    return;
  }
  // Kept for good, as a copy would be.
  agent_options = (char *)(*jni)->GetByteArrayElements(jni, options, NULL);
  if (agent_options == NULL || (*jni)->GetJavaVM(jni, &agent_vm) != JNI_OK) return;
  if (control_wants_dormant(agent_options)) {
    debug_info_keep_all();
    control_listen_or_explain();
  } else {
    hand_over(jni);
  }
}

// Has all code compiled so that a later recording is precise, and so that its probes discard
// little.
static void prepare_compilers(bool wants_no_jvmti) {
  if (vm_release() < OLDEST_JDK) return;
  debug_info_keep_all();
  dependencies_record_all(!wants_no_jvmti || !jvm_start_watch());
}

// Always returns JNI_OK, since anything else stops the JVM.
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved UNUSED) {
  if (load_only_capabilities(vm, options)) return JNI_OK;
  bool hprof = hprof_is_selected();
  bool dormant = !hprof && control_wants_dormant(options);
  bool light = !hprof && options != NULL && load_has_option(options, "cpu=light");
  agent_vm = vm;
  prepare_compilers(dormant || light);
  if (dormant) {
    control_load_dormant();
    return JNI_OK;
  }
  if (options == NULL) options = "";
  if (!hprof && agent_options != NULL) {
    // JMH gives a fork its own JVM's arguments, which repeat those in JAVA_TOOL_OPTIONS.
    if (strcmp(agent_options, options) != 0) fputs(SECOND_LOAD, stderr);
    return JNI_OK;
  }
  agent_options = hprof ? hprof_load(vm, options) : strdup(options);
  if (light && agent_options != NULL && jvm_start_watch() && start_beside_main()) {
    return JNI_OK;
  }
  jvmtiEnv *jvmti;
  jvmtiEventCallbacks callbacks = {.VMStart = events_note_vm_start, .VMInit = on_vm_init};
  if (agent_options == NULL || (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK ||
      (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) != JVMTI_ERROR_NONE ||
      (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL) !=
          JVMTI_ERROR_NONE) {
    fputs("borescope: this JVM offers no JVMTI; it runs on without the agent\n", stderr);
    return JNI_OK;
  }
  (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_START, NULL);
  archive_restore_library_path(jvmti);
  if (!hprof) load_prepare_agents(jvmti, agent_options);
  return JNI_OK;
}
