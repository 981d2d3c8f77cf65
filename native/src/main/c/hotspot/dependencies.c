#include "hotspot/dependencies.h"

#include <jvmti.h>
#include <stdatomic.h>

#include "agent.h"
#include "hotspot/flags.h"
#include "hotspot/vm_structs.h"
#include "symbols/symbols.h"

#define ALL_ARE_RECORDED "_ZN11JvmtiExport30_all_dependencies_are_recordedE"
#define JVMTI_IS_IN_USE "_ZN12JvmtiEnvBase21_globally_initializedE"

// Not NULL while the JVM records them only because record_without_jvmti told it to.
static bool *_Atomic records;

// The effect outlasts the environment.
static void take_capability(void) {
  jvmtiEnv *jvmti;
  if ((*agent_vm)->GetEnv(agent_vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK) return;
  (*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_redefine_classes = true});
  (*jvmti)->DisposeEnvironment(jvmti);
}

static void record_without_jvmti(void) {
  intptr_t flag = vm_field("JvmtiExport", "_can_hotswap_or_post_breakpoint");
  if (flag == VM_ABSENT) return;
  records = (bool *)flag;
  *records = true;
}

void dependencies_record_all(bool may_use_jvmti) {
  if (vm_flag_is_on("AlwaysRecordEvolDependencies")) return;
  if (may_use_jvmti) {
    take_capability();
  } else {
    record_without_jvmti();
  }
}

// Any agent that takes a capability has the JVM work the flag out again, and code that was compiled
// while it was off would outlive a change to what it inlined. So the JVM is told that nothing is
// missing only if there has been no environment at all, and the capability now keeps the flag on.
void dependencies_before_jvmti(void) {
  bool *flag = atomic_exchange(&records, NULL);
  if (flag == NULL) return;
  bool *in_use = find_native_flag((uintptr_t)flag, JVMTI_IS_IN_USE);
  bool *all_are_recorded = find_native_flag((uintptr_t)flag, ALL_ARE_RECORDED);
  if (in_use == NULL || all_are_recorded == NULL || *in_use) return;
  take_capability();
  if (*flag) *all_are_recorded = true;
}

bool dependencies_are_recorded(void) {
  if (vm_flag_is_on("AlwaysRecordEvolDependencies")) return true;
  dependencies_before_jvmti();
  intptr_t in_libjvm = vm_field("JvmtiExport", "_can_hotswap_or_post_breakpoint");
  bool *recorded = in_libjvm == VM_ABSENT ? NULL : find_native_flag(in_libjvm, ALL_ARE_RECORDED);
  return recorded != NULL && *recorded;
}
