// The natives of the class VmCode. Java holds the class, so its structures stay in memory.
#include <pthread.h>
#include <stdbool.h>

#include "hotspot/flags.h"
#include "hotspot/vm_structs.h"
#include "natives.h"

#define UNKNOWN (-1)

// A counter's lowest bit says that it has overflowed.
#define CARRY 1

// MethodData's two counters are not listed. They and two more ints come just before this field.
#define AFTER_COUNTERS "_tenure_traps"
#define COUNTERS_BYTES (4 * (intptr_t)sizeof(uint32_t))

static intptr_t counters, profile, calls_at, back_edges_at, after_counters, breakpoints, klass;
static pthread_once_t offsets_found = PTHREAD_ONCE_INIT;

static void find_offsets(void) {
  counters = vm_field("Method", "_method_counters");
  profile = vm_field("Method", "_method_data");
  calls_at = vm_field("MethodCounters", "_invocation_counter");
  back_edges_at = vm_field("MethodCounters", "_backedge_counter");
  after_counters = vm_field("MethodData", AFTER_COUNTERS);
  breakpoints = vm_field("InstanceKlass", "_breakpoints");
  klass = vm_field("java_lang_Class", "_klass_offset");
}

static uintptr_t pointer_at(uintptr_t address) {
  return *(const volatile uintptr_t *)address;
}

static jlong count_at(uintptr_t holder, intptr_t offset) {
  uint32_t counter = holder == 0 ? 0 : *(const volatile uint32_t *)(holder + offset);
  return counter & CARRY ? INT32_MAX : counter >> 1;
}

// The interpreter counts in one place until the method has a profile, and then in that.
static jlong count(jlong id, bool back_edges) {
  pthread_once(&offsets_found, find_offsets);
  if (counters == VM_ABSENT || profile == VM_ABSENT || calls_at == VM_ABSENT ||
      back_edges_at == VM_ABSENT || after_counters == VM_ABSENT) {
    return UNKNOWN;
  }
  uintptr_t method = pointer_at(id);
  intptr_t in_profile = after_counters - COUNTERS_BYTES + (back_edges ? sizeof(uint32_t) : 0);
  return count_at(pointer_at(method + counters), back_edges ? back_edges_at : calls_at) +
         count_at(pointer_at(method + profile), in_profile);
}

static jlong calls_of(STATIC_NATIVE, jlong id) {
  return count(id, false);
}

static jlong back_edges_of(STATIC_NATIVE, jlong id) {
  return count(id, true);
}

static jint klass_offset(STATIC_NATIVE) {
  pthread_once(&offsets_found, find_offsets);
  return klass == VM_ABSENT || breakpoints == VM_ABSENT ? UNKNOWN : *(const int *)klass;
}

static jboolean has_breakpoints(STATIC_NATIVE, jlong instance_klass) {
  return pointer_at(instance_klass + breakpoints) != 0;
}

static jboolean polls_in_counted_loops(STATIC_NATIVE) {
  return vm_flag_is_on("UseCountedLoopSafepoints");
}

// The JVM reads these at each decision.
static void raise_thresholds(STATIC_NATIVE, jboolean raised) {
  static const char *const thresholds[] = {"Tier4InvocationThreshold", "Tier4CompileThreshold",
                                           "Tier4BackEdgeThreshold"};
  static int32_t usual[LENGTH_OF(thresholds)];
  for (size_t at = 0; at < LENGTH_OF(thresholds); at++) {
    usual[at] = vm_flag_exchange(thresholds[at], raised ? INT32_MAX : usual[at]);
  }
}

static jboolean stop_merging_library_calls(STATIC_NATIVE) {
  vm_flag_set("OptimizeStringConcat", false);
  vm_flag_set("EliminateAutoBox", false);
  // Without the table of flags, nothing was set.
  return vm_flag_exists("UseTLAB");
}

static const JNINativeMethod vm_code_methods[] = {
    {"stopMergingLibraryCalls", "()Z", stop_merging_library_calls},
    {"raiseThresholds", "(Z)V", raise_thresholds},
    {"callsOf", "(J)J", calls_of},
    {"backEdgesOf", "(J)J", back_edges_of},
    {"klassOffset", "()I", klass_offset},
    {"hasBreakpoints", "(J)Z", has_breakpoints},
    {"pollsInCountedLoops", "()Z", polls_in_counted_loops},
};
BIND_NATIVES("dev/borescope/internal/agent/instrument/VmCode", vm_code_methods);
