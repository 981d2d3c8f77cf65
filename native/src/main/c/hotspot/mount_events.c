// Once it has a JVMTI environment, HotSpot tells JVMTI of every mount and unmount of a virtual
// thread, which doubles the cost of a short one. This puts the JVM back as it is without an agent.
// HotSpot turns the reports on again, at a safepoint, for whoever opens the next environment.
// The class MountEvents documents the native.
#include <stdbool.h>
#include <string.h>

#include "agent.h"
#include "hotspot/continuations.h"
#include "hotspot/flags.h"
#include "hotspot/vm_structs.h"
#include "natives.h"
#include "symbols/symbols.h"

#define REPORTS_MOUNTS "_ZN27JvmtiVTMSTransitionDisabler25_VTMS_notify_jvmti_eventsE"

static bool is_only_agent(void) {
  const char *prefixes[] = {"-agentlib:", "-agentpath:", "-javaagent:", "-Xrun"};
  const char *const *arguments;
  int agents = 0, ours = 0;
  for (int index = 0, count = vm_arguments(&arguments); index < count; index++) {
    const char *argument = arguments[index];
    for (size_t kind = 0; kind < LENGTH_OF(prefixes); kind++) {
      if (strncmp(argument, prefixes[kind], strlen(prefixes[kind])) != 0) continue;
      agents++;
      ours += strstr(argument, "borescope") != NULL;
    }
  }
  return agents == 1 && ours == 1;
}

// With no virtual thread yet, none can be half way through a report. From JDK 26 the flag is one of
// several that go together, and has another name.
static void stop(STATIC_NATIVE) {
  if (!continuations_are_readable() || !is_only_agent() || virtual_threads_are_in_use(jni)) return;
  bool *reports = find_native_flag(vm_field("Arguments", "_num_jvm_args"), REPORTS_MOUNTS);
  if (reports != NULL && agent_spare_jvmti() != NULL) *(volatile bool *)reports = false;
}

static const JNINativeMethod mount_methods[] = {
    {"stop", "()V", stop},
};
BIND_NATIVES("dev/borescope/internal/agent/core/MountEvents", mount_methods);
