#include "jvmti/upcall.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "full_heap.h"
#include "jvmti/bridge.h"
#include "jvmti/interpreter_mode.h"
#include "jvmti/late_events.h"

// A pop or an early return: kind is 'P', or the first letter of the result's descriptor.
typedef struct {
  jchar kind;
  jvalue value;
} Redirect;

// A listener in progress on this thread. A virtual thread keeps its carrier meanwhile, because of
// the native frames, so these can be thread-local.
typedef struct Listening {
  struct Listening *outer;
  jvmtiEnv *jvmti;
  jint event;  // 0 on an agent thread
  Redirect redirect;
} Listening;

static __thread Listening *listening;

// A redirect takes effect in whichever frame runs next. Until the callback's caller has gone on,
// that would be a frame of the next environment's listener, so the rest of that round is skipped.
static __thread struct {
  jint event;
  jmethodID method;
  jlong location, last_handle;
} redirected;

static __thread bool hides_allocations;

static jclass dispatcher;
static jmethodID dispatch;
static jobject own_loader;
static bool shares_loader;

// Called once, as Dispatcher is initialised and before any event is enabled.
NATIVE(void, bindDispatcher, "(" OBJECT OBJECT "Z)V", jclass type, jobject loader,
       jboolean is_shared) {
  shares_loader = is_shared;
  find_object_class(jni);
  full_heap_allow_jvmti();
  dispatcher = (*jni)->NewGlobalRef(jni, type);
  own_loader = (*jni)->NewGlobalRef(jni, loader);
  dispatch =
      (*jni)->GetStaticMethodID(jni, type, "dispatch", "(JI" OBJECT OBJECT OBJECT "JJJJZZ)" OBJECT);
}

// By an environment's slot: the direct events that its listeners missed.
static struct {
  _Atomic jlong count;
  _Atomic bool is_told;
  char agent[64];  // empty for one of our own
} misses[MAX_ENVIRONMENTS];

#define MISSES_OF(handle) misses[(uint32_t)(handle) % MAX_ENVIRONMENTS]

void upcall_count_silently(jlong handle, jlong events) {
  if (handle != 0) MISSES_OF(handle).count += events;
}

void upcall_count_miss(jlong handle) {
  upcall_count_silently(handle, 1);
  if (handle != 0 && MISSES_OF(handle).agent[0] != 0 &&
      !atomic_exchange(&MISSES_OF(handle).is_told, true)) {
    fprintf(stderr, "borescope: %s: its listeners miss events while the heap is full\n",
            MISSES_OF(handle).agent);
  }
}

static void count_miss(STATIC_NATIVE, jlong handle) {
  upcall_count_miss(handle);
}

static void count_silently(STATIC_NATIVE, jlong handle) {
  upcall_count_silently(handle, 1);
}

static jlong miss_count(STATIC_NATIVE, jlong handle) {
  return MISSES_OF(handle).count;
}

static void begin_counting_misses(STATIC_NATIVE, jlong handle, jstring agent) {
  SCOPED char *name = agent == NULL ? NULL : text_of(jni, agent);
  snprintf(MISSES_OF(handle).agent, sizeof misses->agent, "%s", name == NULL ? "" : name);
  MISSES_OF(handle).count = 0;
  MISSES_OF(handle).is_told = false;
}

static const JNINativeMethod miss_methods[] = {
    {"countMiss", "(J)V", count_miss},
    {"countSilently", "(J)V", count_silently},
    {"missCount", "(J)J", miss_count},
    {"beginCountingMisses", "(J" STRING ")V", begin_counting_misses},
};
BIND_NATIVES(PACKAGE "Dispatcher", miss_methods);

bool upcall_is_own_loader(JNIEnv *jni, jobject loader) {
  return (*jni)->IsSameObject(jni, loader, own_loader);
}

bool upcall_is_own_name(const char *name) {
  return !shares_loader || (name != NULL && (strstr(name, "dev/borescope/internal/") == name ||
                                             strstr(name, "dev/borescope/jvmti/") == name));
}

void upcall_hide_allocations(bool hides) {
  hides_allocations = hides;
}

bool upcall_allowed(jvmtiEnv *jvmti, jint event) {
  if (event == JVMTI_EVENT_SAMPLED_OBJECT_ALLOC && hides_allocations) return false;
  if (listening == NULL || event == JVMTI_EVENT_VM_DEATH || event == JVMTI_EVENT_VM_INIT) {
    return true;
  }
  if (event < JVMTI_EVENT_CLASS_FILE_LOAD_HOOK || event > JVMTI_EVENT_CLASS_PREPARE) return false;
  for (const Listening *at = listening; at != NULL; at = at->outer) {
    if (at->jvmti == jvmti && at->event == event) return false;
  }
  return true;
}

static jvmtiError apply(jvmtiEnv *jvmti, jthread thread, Redirect redirect) {
  switch (redirect.kind) {
    case 'P':
      return (*jvmti)->PopFrame(jvmti, thread);
    case 'V':
      return (*jvmti)->ForceEarlyReturnVoid(jvmti, thread);
    case 'L':
      return (*jvmti)->ForceEarlyReturnObject(jvmti, thread, redirect.value.l);
    case 'J':
      return (*jvmti)->ForceEarlyReturnLong(jvmti, thread, redirect.value.j);
    case 'F':
      return (*jvmti)->ForceEarlyReturnFloat(jvmti, thread, redirect.value.f);
    case 'D':
      return (*jvmti)->ForceEarlyReturnDouble(jvmti, thread, redirect.value.d);
    default:
      return (*jvmti)->ForceEarlyReturnInt(jvmti, thread, redirect.value.i);
  }
}

// With no thread, the redirect is of the event's frame, and waits until that is on top again.
FUNCTION(void, redirect, "(J" OBJECT "CJ" OBJECT ")V", jthread thread, jchar kind, jlong bits,
         jobject object) {
  Redirect wanted = {kind, {.j = bits}};
  if (thread == NULL) {
    if (kind == 'L') wanted.value.l = (*jni)->NewGlobalRef(jni, object);
    listening->redirect = wanted;
    return;
  }
  ENTER;
  if (kind == 'L') wanted.value.l = object;
  succeeded(jni, jvmti, kind == 'P' ? "PopFrame" : "ForceEarlyReturn",
            jvmti == NULL ? JVMTI_ERROR_INVALID_ENVIRONMENT : apply(jvmti, thread, wanted));
}

static bool follows_redirect(jlong handle, jint event, const EventData *data) {
  if (redirected.event == 0) return false;
  bool same_round = redirected.event == event && redirected.method == data->method &&
                    redirected.location == data->location && redirected.last_handle < handle;
  redirected.last_handle = handle;
  if (!same_round) redirected.event = 0;
  return same_round;
}

static void finish_redirect(JNIEnv *jni, jlong handle, const Listening *ended,
                            const EventData *data) {
  // PopFrame alone does not take NULL for the current thread.
  jthread thread = NULL;
  (*ended->jvmti)->GetCurrentThread(ended->jvmti, &thread);
  jvmtiError error = apply(ended->jvmti, thread, ended->redirect);
  if (ended->redirect.kind == 'L') (*jni)->DeleteGlobalRef(jni, ended->redirect.value.l);
  if (error == JVMTI_ERROR_NONE) {
    redirected = (typeof(redirected)){ended->event, data->method, data->location, handle};
  } else {
    fprintf(stderr, "borescope: the JVM refused a pop or early return (JVMTI error %d)\n", error);
  }
}

jobject upcall(jvmtiEnv *jvmti, JNIEnv *jni, jint event, EventData data) {
  if (!upcall_allowed(jvmti, event)) return NULL;
  jlong handle = environment_handle(jvmti);
  if (handle == 0 || late_events_keep(jvmti, jni, event, &data)) return NULL;
  if (!data.is_late && listening == NULL) late_events_deliver(jni);
  if (follows_redirect(handle, event, &data)) {
    upcall_count_silently(handle, 1);
    return NULL;
  }

  // Native code can cause an event while an exception of the application's is pending.
  jthrowable pending = (*jni)->ExceptionOccurred(jni);
  if (pending != NULL) (*jni)->ExceptionClear(jni);

  Listening current = {.outer = listening, .jvmti = jvmti, .event = event};
  listening = &current;
  jvalue arguments[] = {{.j = handle},        {.i = event},
                        {.l = data.first},    {.l = data.second},
                        {.l = data.third},    {.j = (jlong)data.method},
                        {.j = data.location}, {.j = data.detail},
                        {.j = data.value},    {.z = !data.has_room && heap_is_full(jni)},
                        {.z = data.is_late}};
  LiftedMode lifted = interpreter_mode_lift(jni, event);
  jobject answer = (*jni)->CallStaticObjectMethodA(jni, dispatcher, dispatch, arguments);
  interpreter_mode_restore(lifted);
  // Java catches everything, but a thread at the end of its stack does not get that far.
  if ((*jni)->ExceptionCheck(jni)) {
    (*jni)->ExceptionClear(jni);
    upcall_count_silently(handle, 1);
  }
  listening = current.outer;

  if (current.redirect.kind != 0) finish_redirect(jni, handle, &current, &data);
  if (pending != NULL) (*jni)->Throw(jni, pending);
  return answer;
}

// How many frames of the current thread, this native one included, are not the user's concern: in
// a listener, all above the frame that caused the event; elsewhere, this one and its caller.
FUNCTION(jint, hiddenFrames, "(J)I") {
  if (listening == NULL || listening->event == 0) return 2;
  ENTER;
  jvmtiFrameInfo frames[8];
  jint count = LENGTH_OF(frames);
  for (jint start = 0; count == LENGTH_OF(frames); start += count) {
    if (!TRY(GetStackTrace, NULL, start, LENGTH_OF(frames), frames, &count)) break;
    for (jint index = 0; index < count; index++) {
      if (frames[index].method == dispatch) return start + index + 1;
    }
  }
  return 2;
}

static void JNICALL run_agent_thread(jvmtiEnv *jvmti, JNIEnv *jni, void *task) {
  Listening current = {.jvmti = jvmti};
  listening = &current;
  jmethodID run = (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, task), "run", "()V");
  if (run != NULL) (*jni)->CallVoidMethod(jni, task, run);
  (*jni)->ExceptionClear(jni);
  (*jni)->DeleteGlobalRef(jni, task);
  listening = NULL;
}

FUNCTION(void, RunAgentThread, "(J" OBJECT OBJECT ")V", jthread thread, jobject runnable) {
  ENTER;
  jobject task = (*jni)->NewGlobalRef(jni, runnable);
  if (!TRY(RunAgentThread, thread, run_agent_thread, task, JVMTI_THREAD_NORM_PRIORITY)) {
    (*jni)->DeleteGlobalRef(jni, task);
  }
}
