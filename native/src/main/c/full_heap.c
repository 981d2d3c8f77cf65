#include "full_heap.h"

#include <jvmti.h>
#include <stdatomic.h>
#include <stdint.h>

#include "agent.h"
#include "constant_pools.h"
#include "hotspot/flags.h"
#include "hotspot/libjvm.h"
#include "hotspot/tlab.h"
#include "linux.h"
#include "natives.h"

#define Z_PAGE_BYTES (2 << 20)
#define MIN_BUFFER_BYTES 256

// A smaller fall in use may be only our own garbage, and a smaller rise only the last few bytes.
#define FALL_BYTES (1 << 20)
#define RISE_BYTES (64 << 10)

// Reading the heap's use takes the lock that allocation takes. Any collection lasts longer.
#define READ_PERIOD_NANOS 100000

#define HAS_ROOM 0
#define CANARIES 64
#define HANDLE_TAGS ((uintptr_t)7)

// An object that a SoftReference holds. It is armed by deleting `strong`, which allocates nothing.
typedef struct {
  jobject soft, strong;
  jweak weak;
} Canary;

// A ring. These count canaries from the first: the one in use, the last whose death was dealt with,
// and how many have been made.
static Canary canaries[CANARIES];
static _Atomic jlong armed, noticed = -1, made;

// What the natives of java.lang.Runtime call.
static jlong (*total_memory)(void), (*free_memory)(void);

// With less in use, a canary died of a request that was merely too large, or of garbage.
static jlong full_from;

// Shenandoah never stops in a full heap, and the use rises and falls with the copies that it makes.
static bool copies_count_as_used;

// The bytes in use when the heap was found full, or HAS_ROOM.
static _Atomic jlong used_when_full;
static _Atomic jlong read_at;

// Only under ZGC.
static bool reads_buffers;

static _Atomic bool jvmti_allowed;

static jlong used_bytes(void) {
  return total_memory() - free_memory();
}

// A handle is the tagged address of a word that only a collection changes. While that is as it
// was when the canary was last found alive, the JVM need not be asked, which costs two fences.
static bool has_died(JNIEnv *jni, jweak canary) {
  static _Atomic uintptr_t when_alive;
  uintptr_t word = *(const volatile uintptr_t *)((uintptr_t)canary & ~HANDLE_TAGS);
  if (word != 0 && word == when_alive) return false;
  if ((*jni)->IsSameObject(jni, canary, NULL)) return true;
  when_alive = word;
  return false;
}

static void look_at_canary(JNIEnv *jni) {
  jlong number = armed;
  if (number >= made || !has_died(jni, canaries[number % CANARIES].weak)) return;
  if (noticed < number) {
    jlong used = used_bytes();
    used_when_full = used >= full_from ? used : HAS_ROOM;
    noticed = number;
  }
  if (number + 1 < made && atomic_compare_exchange_strong(&armed, &number, number + 1)) {
    (*jni)->DeleteGlobalRef(jni, canaries[(number + 1) % CANARIES].strong);
  }
}

// Under ZGC a heap of garbage often has no free page. Each cycle takes the threads' buffers away,
// so one that has a buffer has been given memory since, and can use it without a collection.
static bool has_buffer(JNIEnv *jni) {
  return reads_buffers && tlab_of(jni).free >= MIN_BUFFER_BYTES;
}

static bool is_unchanged(jlong before, jlong used) {
  if (copies_count_as_used) return used > before - FALL_BYTES || used >= full_from;
  return used > before - FALL_BYTES && used < before + RISE_BYTES;
}

bool heap_is_full(JNIEnv *jni) {
  look_at_canary(jni);
  jlong before = used_when_full;
  if (before == HAS_ROOM || has_buffer(jni)) return false;
  jlong now = clock_nanos(CLOCK_MONOTONIC);
  if (now - read_at < READ_PERIOD_NANOS) return true;
  jlong used = used_bytes();
  if (is_unchanged(before, used)) {
    read_at = now;
    return true;
  }
  // A collection may have come while this thread waited to read.
  atomic_compare_exchange_strong(&used_when_full, &before, HAS_ROOM);
  look_at_canary(jni);
  return used_when_full != HAS_ROOM;
}

void full_heap_allow_jvmti(void) {
  jvmti_allowed = true;
}

// A full heap still has free bytes that its collector cannot hand out. Most collectors clear soft
// references only as a last resort, so a rough bound will do: a survivor space, and a few regions.
// The concurrent ones do so whenever they fall behind, so theirs must be close.
static jlong unusable_bytes(jlong max_bytes) {
  if (vm_flag_is_on("UseZGC")) return Z_PAGE_BYTES - 1;
  if (copies_count_as_used) return max_bytes / 16 + (1 << 19);
  return max_bytes / 8 + (2 << 20);
}

static jboolean bind_gate(STATIC_NATIVE, jobject current_thread) {
  reads_buffers = vm_flag_is_on("UseZGC") && tlab_prepare(jni, current_thread);
  free_memory = libjvm_symbol("JVM_FreeMemory");
  jlong (*max_memory)(void) = libjvm_symbol("JVM_MaxMemory");
  total_memory = free_memory && max_memory ? libjvm_symbol("JVM_TotalMemory") : NULL;
  if (total_memory == NULL) return false;
  copies_count_as_used = vm_flag_is_on("UseShenandoahGC");
  full_from = max_memory() - unusable_bytes(max_memory());
  return true;
}

// Half the ring stays unused, so that no thread is still looking at a slot that is filled again.
static jboolean needs_canary(STATIC_NATIVE) {
  return made - armed < CANARIES / 2;
}

// For one thread at a time.
static void add_canary(STATIC_NATIVE, jobject soft, jobject referent) {
  jfieldID last_used = (*jni)->GetFieldID(jni, (*jni)->GetObjectClass(jni, soft), "timestamp", "J");
  if (last_used == NULL) return;
  // So that it never seems unused, and only the JVM's last resort clears it.
  (*jni)->SetLongField(jni, soft, last_used, INT64_MAX / 2);
  Canary *canary = &canaries[made % CANARIES];
  if (canary->soft != NULL) {
    (*jni)->DeleteGlobalRef(jni, canary->soft);
    (*jni)->DeleteWeakGlobalRef(jni, canary->weak);
  }
  *canary = (Canary){.soft = (*jni)->NewGlobalRef(jni, soft),
                     .strong = made == 0 ? NULL : (*jni)->NewGlobalRef(jni, referent),
                     .weak = (*jni)->NewWeakGlobalRef(jni, referent)};
  made += canary->weak != NULL;
}

static jboolean is_full(STATIC_NATIVE) {
  return heap_is_full(jni);
}

static void note_refusal(STATIC_NATIVE) {
  look_at_canary(jni);
  if (total_memory != NULL) used_when_full = used_bytes();
}

static void expect_room(STATIC_NATIVE) {
  look_at_canary(jni);
  used_when_full = HAS_ROOM;
}

static void prepare_pools(JNIEnv *jni, jclass type) {
  jvmtiEnv *jvmti = jvmti_allowed ? agent_spare_jvmti() : NULL;
  if (jvmti == NULL) return;
  jobject loader;
  if (!(*jvmti)->GetClassLoader(jvmti, type, &loader)) constant_pools_prepare(jvmti, jni, loader);
}

static const JNINativeMethod full_heap_methods[] = {
    {"bind", "(Ljava/lang/Thread;)Z", bind_gate},
    {"needsCanary", "()Z", needs_canary},
    {"addCanary", "(Ljava/lang/Object;Ljava/lang/Object;)V", add_canary},
    {"isFull", "()Z", is_full},
    {"noteRefusal", "()V", note_refusal},
    {"expectRoom", "()V", expect_room},
    {"preparePools", "()V", prepare_pools},
};
BIND_NATIVES("dev/borescope/internal/memory/FullHeap", full_heap_methods);
