// The natives of the class Counters: the figures that HotSpot keeps for jstat.
#include "hotspot/vm_structs.h"
#include "natives.h"

// HotSpot never frees or unmaps this memory. It has none under -XX:-UsePerfData.
static jobject counter_memory(STATIC_NATIVE) {
  intptr_t start = vm_field("PerfMemory", "_start");
  intptr_t top = vm_field("PerfMemory", "_top");
  if (start == VM_ABSENT || top == VM_ABSENT || *(char **)start == NULL) return NULL;
  return (*jni)->NewDirectByteBuffer(jni, *(char **)start, *(char **)top - *(char **)start);
}

// The class is not exported, which JNI ignores. A failed lookup leaves its error pending.
static jlong counter_clock(STATIC_NATIVE) {
  jclass perf = (*jni)->FindClass(jni, "jdk/internal/perf/Perf");
  if (perf == NULL) return 0;
  jfieldID instance = (*jni)->GetStaticFieldID(jni, perf, "instance", "Ljdk/internal/perf/Perf;");
  if (instance == NULL) return 0;
  jmethodID read = (*jni)->GetMethodID(jni, perf, "highResCounter", "()J");
  if (read == NULL) return 0;
  return (*jni)->CallLongMethod(jni, (*jni)->GetStaticObjectField(jni, perf, instance), read);
}

static const JNINativeMethod counters_methods[] = {
    {"memory", "()Ljava/nio/ByteBuffer;", counter_memory},
    {"clock", "()J", counter_clock},
};
BIND_NATIVES("dev/borescope/internal/agent/gc/Counters", counters_methods);
