// The class Measurements documents the natives.
#include "sampler/measurements.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "agent.h"
#include "hotspot/continuations.h"
#include "jvmti/bridge.h"
#include "linux.h"
#include "requests/context_slots.h"
#include "sampler/jvmti_stack.h"
#include "sampler/ring.h"
#include "walker/method_names.h"

// A record is these words, then the kind's id, the thread's name and the class's signature, then
// any Context, then the frames.
enum { TIME, SHAPE, COUNT, VALUE, TOKEN, JAVA_ID, FIXED_WORDS };
#define SHAPE_IS_MONITOR 1
#define SHAPE_IS_VIRTUAL 2
#define SHAPE_TEXT_WORDS_SHIFT 2
#define SHAPE_HAS_CONTEXT (1U << 31)
#define SHAPE_KERNEL_ID_SHIFT 32
#define TEXTS 3

#define MAX_TRIES 3
#define MAX_KIND_CHARS 40

// Never disposed of, since a thread may still be in here as a recording ends.
static jvmtiEnv *jvmti;
static jfieldID thread_name, thread_id;
static jclass virtual_thread;

static _Atomic bool uses_walker;
static _Atomic int64_t spent_nanos;

// By a kind's share of the ring: the first eight bytes of its id, and how many it has lost.
static _Atomic uint64_t kinds[RING_SHARES];
static _Atomic int64_t lost[RING_SHARES];

// Gives a kind a share when it is first met. Should they run out, the rest have the last in common.
static int share_of(const char *kind) {
  uint64_t key = 0;
  memcpy(&key, kind, strnlen(kind, sizeof key));
  int share = RECORD_CALLER + 1;
  for (; share < RING_SHARES - 1; share++) {
    uint64_t found = atomic_load(&kinds[share]);
    if (found == 0 && atomic_compare_exchange_strong(&kinds[share], &found, key)) break;
    if (found == key) break;
  }
  return share;
}

typedef struct {
  Stack stack;
  VirtualThread owner;
  char thread[3 * MAX_NAME_CHARS + 1];
  jlong java_id;
  bool is_virtual;
} Scratch;

static void copy_name(JNIEnv *jni, jobject thread, char *to) {
  // A thread that JNI is still attaching has no name, and perhaps no object.
  jstring name = thread == NULL ? NULL : (*jni)->GetObjectField(jni, thread, thread_name);
  *to = '\0';
  if (name == NULL) return;
  jsize length = (*jni)->GetStringLength(jni, name);
  (*jni)->GetStringUTFRegion(jni, name, 0, length < MAX_NAME_CHARS ? length : MAX_NAME_CHARS, to);
  (*jni)->DeleteLocalRef(jni, name);
}

// Where the walker cannot read the heap, only JVMTI finds a virtual thread's older frames.
static int take_stack(JNIEnv *jni, jobject thread, Scratch *scratch) {
  if (!uses_walker || (scratch->is_virtual && !continuations_are_readable())) {
    return jvmti_stack_take(jvmti, jni, scratch->stack);
  }
  if (!scratch->is_virtual) return walk_from_outside(0, scratch->stack, NULL);
  // A collection can move the frames meanwhile. JNI waits until it is over.
  int count, tries = 0;
  do {
    if (tries > 0) (*jni)->GetLongField(jni, thread, thread_id);
    count = walk_from_outside(0, scratch->stack, &scratch->owner);
  } while (count > 0 && ++tries < MAX_TRIES &&
           (scratch->owner.java_id == 0 ||
            scratch->stack[count - 1] == frame_of(FRAME_BROKEN, WALK_FRAMES_IN_HEAP)));
  return count;
}

static void identify(JNIEnv *jni, jobject thread, Scratch *scratch) {
  copy_name(jni, thread, scratch->thread);
  scratch->java_id = thread == NULL ? 0 : (*jni)->GetLongField(jni, thread, thread_id);
  scratch->is_virtual =
      virtual_thread != NULL && thread != NULL && (*jni)->IsInstanceOf(jni, thread, virtual_thread);
}

// The system call would be an eighth of a measurement's cost.
static uint64_t own_kernel_id(void) {
  static __thread uint32_t id;
  if (id == 0) id = syscall(SYS_gettid);
  return id;
}

static bool publish(int64_t time, const Measurement *it, const char *signature,
                    const Scratch *scratch, int count) {
  const char *texts[TEXTS] = {it->kind, scratch->thread, signature};
  Context context;
  int context_words =
      context_of(own_kernel_id(), scratch->is_virtual ? scratch->java_id : 0, context);
  uint32_t text_words = ring_text_words(texts, TEXTS);
  uint32_t words = FIXED_WORDS + text_words + context_words + count;
  uint64_t shape = (it->type_is_the_monitor ? SHAPE_IS_MONITOR : 0) |
                   (scratch->is_virtual ? SHAPE_IS_VIRTUAL : 0) |
                   (context_words > 0 ? SHAPE_HAS_CONTEXT : 0) |
                   text_words << SHAPE_TEXT_WORDS_SHIFT | own_kernel_id() << SHAPE_KERNEL_ID_SHIFT;
  uint64_t start;
  if (!ring_reserve(share_of(it->kind), words, &start)) return false;
  ring_put(start + TIME, time);
  ring_put(start + SHAPE, shape);
  ring_put(start + COUNT, it->count);
  ring_put(start + VALUE, it->value);
  ring_put(start + TOKEN, it->token);
  ring_put(start + JAVA_ID, scratch->java_id);
  ring_put_texts(start + FIXED_WORDS, texts, TEXTS);
  ring_put_words(start + FIXED_WORDS + text_words, context, context_words);
  ring_put_words(start + words - count, scratch->stack, count);
  ring_commit(start, RECORD_MEASUREMENT, words);
  return true;
}

bool measurements_add(JNIEnv *jni, jobject thread, const Measurement *measurement) {
  int64_t time = clock_nanos(CLOCK_MONOTONIC);
  // Not on the thread's stack, which may be nearly full.
  SCOPED Scratch *scratch = malloc(sizeof *scratch);
  char *signature;
  bool published = false;
  if (scratch != NULL && !(*jvmti)->GetClassSignature(jvmti, measurement->type, &signature, NULL)) {
    identify(jni, thread, scratch);
    int count = take_stack(jni, thread, scratch);
    published = publish(time, measurement, signature, scratch, count < 0 ? 0 : count);
    release(jvmti, signature);
  }
  if (!published) lost[share_of(measurement->kind)]++;
  // By the wall clock, since a system call would be a good part of the cost. Anything longer than a
  // millisecond was spent off the CPU.
  int64_t spent = clock_nanos(CLOCK_MONOTONIC) - time;
  if (spent < NANOS_PER_SECOND / 1000) spent_nanos += spent;
  return published;
}

static bool open_environment(JNIEnv *jni, jclass thread_class, jclass virtual_class) {
  jvmtiEnv *opened;
  jvmtiCapabilities wanted = {.can_get_line_numbers = 1, .can_get_source_file_name = 1};
  thread_name = (*jni)->GetFieldID(jni, thread_class, "name", STRING);
  thread_id = thread_name == NULL ? NULL : (*jni)->GetFieldID(jni, thread_class, "tid", "J");
  if (thread_id == NULL || (*agent_vm)->GetEnv(agent_vm, (void **)&opened, JVMTI_VERSION_11) ||
      (*opened)->AddCapabilities(opened, &wanted)) {
    return false;
  }
  virtual_thread = virtual_class == NULL ? NULL : (*jni)->NewGlobalRef(jni, virtual_class);
  jvmti = opened;
  return true;
}

static jboolean open_native(STATIC_NATIVE, jboolean walker_is_ready, jclass thread_class,
                            jclass virtual_class) {
  if (!ring_create() || (jvmti == NULL && !open_environment(jni, thread_class, virtual_class))) {
    return JNI_FALSE;
  }
  if (!walker_is_ready) method_names_begin_epoch();
  uses_walker = walker_is_ready;
  spent_nanos = 0;
  return JNI_TRUE;
}

static void add_native(STATIC_NATIVE, jobject thread, jstring kind, jclass type,
                       jboolean type_is_the_monitor, jlong count, jlong value) {
  char id[MAX_KIND_CHARS + 1];
  (*jni)->GetStringUTFRegion(jni, kind, 0, (*jni)->GetStringLength(jni, kind), id);
  measurements_add(jni, thread, &(Measurement){id, type, type_is_the_monitor, count, value, 0});
}

static jlong lost_native(STATIC_NATIVE, jstring kind) {
  char id[MAX_KIND_CHARS + 1];
  (*jni)->GetStringUTFRegion(jni, kind, 0, (*jni)->GetStringLength(jni, kind), id);
  return lost[share_of(id)];
}

static jlong spent_native(STATIC_NATIVE) {
  return spent_nanos;
}

#define CLASS "Ljava/lang/Class;"
static const JNINativeMethod measurements_methods[] = {
    {"open", "(Z" CLASS CLASS ")Z", open_native},
    {"add", "(Ljava/lang/Thread;" STRING CLASS "ZJJ)V", add_native},
    {"lost", "(" STRING ")J", lost_native},
    {"spentNanos", "()J", spent_native},
};
BIND_NATIVES("dev/borescope/internal/agent/core/Measurements", measurements_methods);
