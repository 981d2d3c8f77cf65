#include "jvmti/late_events.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "agent.h"
#include "hotspot/flags.h"
#include "jvmti/bridge.h"
#include "jvmti/environment.h"

// Each finally block near the end of the stack throws again.
#define MOST_KEPT 4096
#define LISTENER_BYTES (48 << 10)

typedef struct {
  jlong handle;
  jthread thread;  // this and the data's exception are global references
  jint thread_hash, event;
  EventData data;
} LateEvent;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LateEvent kept[MOST_KEPT];
static _Atomic int count;

// Tells when a thread with kept events has unwound, whatever its agents subscribe to.
static jvmtiEnv *_Atomic watcher;

// HotSpot refuses to call Java with less than its guard and shadow zones left.
static _Atomic size_t least_room;

static bool has_room(void) {
  static __thread char *stack_end;
  pthread_attr_t attributes;
  size_t size;
  if (stack_end == NULL && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, (void **)&stack_end, &size);
    pthread_attr_destroy(&attributes);
  }
  return (size_t)((char *)__builtin_frame_address(0) - stack_end) >= least_room;
}

static void watch(jthread thread, jvmtiEventMode mode) {
  (*watcher)->SetEventNotificationMode(watcher, mode, JVMTI_EVENT_EXCEPTION_CATCH, thread);
  (*watcher)->SetEventNotificationMode(watcher, mode, JVMTI_EVENT_THREAD_END, thread);
}

bool late_events_keep(jvmtiEnv *jvmti, JNIEnv *jni, jint event, const EventData *data) {
  bool is_of_exception = event == JVMTI_EVENT_EXCEPTION || event == JVMTI_EVENT_EXCEPTION_CATCH;
  jthread thread;
  jint hash;
  if (!is_of_exception || watcher == NULL || data->is_late || has_room() ||
      (*jvmti)->GetCurrentThread(jvmti, &thread) ||
      (*jvmti)->GetObjectHashCode(jvmti, thread, &hash)) {
    return false;
  }
  LateEvent late = {environment_handle(jvmti), (*jni)->NewGlobalRef(jni, thread), hash, event,
                    *data};
  late.data.first = (*jni)->NewGlobalRef(jni, data->first);
  late.data.is_late = true;
  pthread_mutex_lock(&lock);
  bool fits = count < MOST_KEPT;
  if (fits) kept[count++] = late;
  pthread_mutex_unlock(&lock);
  upcall_count_silently(late.handle, 1);
  if (fits) {
    watch(thread, JVMTI_ENABLE);
  } else {
    (*jni)->DeleteGlobalRef(jni, late.thread);
    (*jni)->DeleteGlobalRef(jni, late.data.first);
  }
  return true;
}

// A thread can be suspended in any JNI call, so none is made under the lock. The hash stands in.
static bool take_first(jint thread_hash, LateEvent *taken) {
  pthread_mutex_lock(&lock);
  int at = 0;
  while (at < count && kept[at].thread_hash != thread_hash) at++;
  bool found = at < count;
  if (found) {
    *taken = kept[at];
    memmove(&kept[at], &kept[at + 1], (--count - at) * sizeof *kept);
  }
  pthread_mutex_unlock(&lock);
  return found;
}

static void deliver(JNIEnv *jni, const LateEvent *late) {
  jlong handle = late->handle;
  ENTER;
  if (jvmti == NULL) return;
  upcall_count_silently(handle, -1);
  upcall(jvmti, jni, late->event, late->data);
}

void late_events_deliver(JNIEnv *jni) {
  jthread thread;
  jint hash;
  if (count == 0 || !has_room() || (*watcher)->GetCurrentThread(watcher, &thread) ||
      (*watcher)->GetObjectHashCode(watcher, thread, &hash)) {
    return;
  }
  bool any = false;
  for (LateEvent late; take_first(hash, &late); any = true) {
    if ((*jni)->IsSameObject(jni, thread, late.thread)) deliver(jni, &late);
    (*jni)->DeleteGlobalRef(jni, late.thread);
    (*jni)->DeleteGlobalRef(jni, late.data.first);
  }
  if (any) watch(thread, JVMTI_DISABLE);
}

static void JNICALL on_thread_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread UNUSED) {
  if (upcall_allowed(jvmti, JVMTI_EVENT_EXCEPTION)) late_events_deliver(jni);
}

static void JNICALL on_catch(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jmethodID method UNUSED,
                             jlocation location UNUSED, jobject exception UNUSED) {
  on_thread_end(jvmti, jni, thread);
}

// Called before a subscription to exceptions, by an environment that holds their capability.
NATIVE(void, prepareLateEvents, "()V") {
  jvmtiEnv *jvmti, *none = NULL;
  if (watcher != NULL || (*agent_vm)->GetEnv(agent_vm, (void **)&jvmti, JVMTI_VERSION_11)) return;
  // These flags count pages of 4 kB, whatever the machine's are.
  size_t pages = vm_flag_size("StackShadowPages") + vm_flag_size("StackYellowPages") +
                 vm_flag_size("StackRedPages") + vm_flag_size("StackReservedPages");
  least_room = 4096 * pages + 4 * getpagesize() + LISTENER_BYTES;
  jvmtiCapabilities exceptions = {.can_generate_exception_events = 1};
  jvmtiEventCallbacks callbacks = {.ThreadEnd = on_thread_end, .ExceptionCatch = on_catch};
  if ((*jvmti)->AddCapabilities(jvmti, &exceptions) ||
      (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) ||
      !atomic_compare_exchange_strong(&watcher, &none, jvmti)) {
    (*jvmti)->DisposeEnvironment(jvmti);
  }
}
