// The callbacks in which Java may run. DirectEvents gives meaning to what each one passes.
#include <string.h>

#include "full_heap.h"
#include "instrument/class_files.h"
#include "jvmti/bridge.h"
#include "jvmti/deoptimisation.h"
#include "jvmti/events.h"
#include "jvmti/upcall.h"

// The thread of an event is always the current one, which Java knows.
#define ON_THREAD jvmtiEnv *jvmti, JNIEnv *jni, jthread thread UNUSED
#define AT_LOCATION ON_THREAD, jmethodID method, jlocation location
#define HERE .method = method, .location = location

#define FORWARD(name, event, parameters, ...)            \
  static void JNICALL name parameters {                  \
    upcall(jvmti, jni, event, (EventData){__VA_ARGS__}); \
  }

// clang-format off
FORWARD(on_vm_init, JVMTI_EVENT_VM_INIT, (ON_THREAD), 0)
FORWARD(on_vm_death, JVMTI_EVENT_VM_DEATH, (jvmtiEnv *jvmti, JNIEnv *jni), 0)
FORWARD(on_thread_start, JVMTI_EVENT_THREAD_START, (ON_THREAD), 0)
FORWARD(on_thread_end, JVMTI_EVENT_THREAD_END, (ON_THREAD), 0)
FORWARD(on_virtual_start, EVENT_VIRTUAL_THREAD_START, (ON_THREAD), 0)
FORWARD(on_virtual_end, EVENT_VIRTUAL_THREAD_END, (ON_THREAD), 0)
FORWARD(on_step, JVMTI_EVENT_SINGLE_STEP, (AT_LOCATION), HERE)
FORWARD(on_breakpoint, JVMTI_EVENT_BREAKPOINT, (AT_LOCATION), HERE)
FORWARD(on_entry, JVMTI_EVENT_METHOD_ENTRY, (ON_THREAD, jmethodID method), .method = method)
FORWARD(on_frame_pop, JVMTI_EVENT_FRAME_POP, (ON_THREAD, jmethodID method, jboolean thrown),
        .method = method, .detail = thrown)
FORWARD(on_throw, JVMTI_EVENT_EXCEPTION,
        (AT_LOCATION, jobject exception, jmethodID catcher, jlocation handler),
        HERE, .first = exception, .detail = (jlong)catcher, .value = handler)
FORWARD(on_catch, JVMTI_EVENT_EXCEPTION_CATCH, (AT_LOCATION, jobject exception),
        HERE, .first = exception)
FORWARD(on_access, JVMTI_EVENT_FIELD_ACCESS,
        (AT_LOCATION, jclass holder, jobject object, jfieldID field),
        HERE, .first = holder, .second = object, .detail = (jlong)field)
FORWARD(on_modification, JVMTI_EVENT_FIELD_MODIFICATION,
        (AT_LOCATION, jclass holder, jobject object, jfieldID field, char type, jvalue value),
        HERE, .first = holder, .second = object, .detail = (jlong)field, .value = value.j,
        .third = type == 'L' || type == '[' ? value.l : NULL)
FORWARD(on_wait, JVMTI_EVENT_MONITOR_WAIT, (ON_THREAD, jobject monitor, jlong millis),
        .first = monitor, .value = millis)
FORWARD(on_waited, JVMTI_EVENT_MONITOR_WAITED, (ON_THREAD, jobject monitor, jboolean timed_out),
        .first = monitor, .value = timed_out)
FORWARD(on_enter, JVMTI_EVENT_MONITOR_CONTENDED_ENTER, (ON_THREAD, jobject monitor),
        .first = monitor)
FORWARD(on_entered, JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, (ON_THREAD, jobject monitor),
        .first = monitor)
FORWARD(on_vm_alloc, JVMTI_EVENT_VM_OBJECT_ALLOC,
        (ON_THREAD, jobject object, jclass type UNUSED, jlong size), .first = object, .value = size)
// clang-format on

// A heap walk allocates the objects that compiled code had optimised away, with every other thread
// held still, and a listener could wait for one of those for ever.
static void JNICALL on_sample(ON_THREAD, jobject object, jclass type UNUSED, jlong size) {
  expect_callers_references(jni);
  if (environment_in_call()) return;
  if (deoptimisation_in_progress(jni)) {
    upcall_count_silently(environment_handle(jvmti), 1);
    return;
  }
  upcall(jvmti, jni, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, (EventData){.first = object, .value = size});
}

static bool returns_reference(jvmtiEnv *jvmti, jmethodID method) {
  char *descriptor;
  if ((*jvmti)->GetMethodName(jvmti, method, NULL, &descriptor, NULL)) return false;
  // A class's name may contain ')', so the first one need not end the parameters.
  size_t length = strlen(descriptor);
  bool reference = descriptor[length - 1] == ';' || descriptor[length - 2] == '[';
  release(jvmti, descriptor);
  return reference;
}

static void JNICALL on_method_exit(ON_THREAD, jmethodID method, jboolean thrown, jvalue result) {
  if (!upcall_allowed(jvmti, JVMTI_EVENT_METHOD_EXIT)) return;
  bool reference = !thrown && result.l != NULL && returns_reference(jvmti, method);
  upcall(jvmti, jni, JVMTI_EVENT_METHOD_EXIT,
         (EventData){.method = method,
                     .detail = thrown,
                     .value = result.j,
                     .third = reference ? result.l : NULL});
}

// Delivering an event about one of our own classes could need the class that is being defined.
static bool is_own_class(jvmtiEnv *jvmti, JNIEnv *jni, jclass type) {
  jobject loader;
  if ((*jvmti)->GetClassLoader(jvmti, type, &loader)) return true;
  if (!upcall_is_own_loader(jni, loader)) return false;
  char *descriptor;
  if ((*jvmti)->GetClassSignature(jvmti, type, &descriptor, NULL)) return true;
  bool is_own = upcall_is_own_name(descriptor + 1);
  release(jvmti, descriptor);
  return is_own;
}

static void JNICALL on_class_load(ON_THREAD, jclass type) {
  if (is_own_class(jvmti, jni, type)) return;
  upcall(jvmti, jni, JVMTI_EVENT_CLASS_LOAD, (EventData){.first = type});
}

static void JNICALL on_class_prepare(ON_THREAD, jclass type) {
  if (is_own_class(jvmti, jni, type)) return;
  upcall(jvmti, jni, JVMTI_EVENT_CLASS_PREPARE, (EventData){.first = type});
}

static void JNICALL on_bind(ON_THREAD, jmethodID method, void *address UNUSED,
                            void **new_address UNUSED) {
  jclass holder;
  if (jni == NULL || (*jvmti)->GetMethodDeclaringClass(jvmti, method, &holder)) return;
  if (is_own_class(jvmti, jni, holder)) return;
  upcall(jvmti, jni, JVMTI_EVENT_NATIVE_METHOD_BIND, (EventData){.method = method});
}

static void JNICALL on_class_file(jvmtiEnv *jvmti, JNIEnv *jni, jclass redefined, jobject loader,
                                  const char *name, jobject domain, jint length,
                                  const unsigned char *bytes, jint *new_length,
                                  unsigned char **new_file) {
  jint event = JVMTI_EVENT_CLASS_FILE_LOAD_HOOK;
  if (upcall_is_own_loader(jni, loader) && upcall_is_own_name(name)) return;
  class_files_count(jvmti);
  if (!upcall_allowed(jvmti, event)) return;
  // A class that is being changed would lose what the listeners gave it, so that is worth a try.
  if (redefined == NULL && heap_is_full(jni)) {
    upcall_count_miss(environment_handle(jvmti));
    return;
  }
  upcall_hide_allocations(true);
  // The callbacks of other environments get the same references, so ours must not be deleted.
  jobject file = TUPLE(new_string(jni, name), new_bytes(jni, length, bytes),
                       (*jni)->ExceptionCheck(jni) ? NULL : (*jni)->NewLocalRef(jni, domain));
  upcall_hide_allocations(false);
  if (file == NULL) {
    (*jni)->ExceptionClear(jni);
    upcall_count_miss(environment_handle(jvmti));
    return;
  }
  jbyteArray replacement =
      upcall(jvmti, jni, event,
             (EventData){.first = redefined, .second = loader, .third = file, .has_room = true});
  if (replacement == NULL) return;
  jint count = (*jni)->GetArrayLength(jni, replacement);
  unsigned char *copy;
  if ((*jvmti)->Allocate(jvmti, count, &copy) != JVMTI_ERROR_NONE) return;
  (*jni)->GetByteArrayRegion(jni, replacement, 0, count, (jbyte *)copy);
  *new_file = copy;
  *new_length = count;
}

void events_set_callbacks(jvmtiEnv *jvmti) {
  // The JVM takes as many entries as it knows.
  union {
    void *numbered[EVENT_VIRTUAL_THREAD_END - JVMTI_MIN_EVENT_TYPE_VAL + 1];
    jvmtiEventCallbacks named;
  } callbacks = {{0}};
  callbacks.named = (jvmtiEventCallbacks){
      .VMInit = on_vm_init,
      .VMDeath = on_vm_death,
      .ThreadStart = on_thread_start,
      .ThreadEnd = on_thread_end,
      .ClassFileLoadHook = on_class_file,
      .ClassLoad = on_class_load,
      .ClassPrepare = on_class_prepare,
      .Exception = on_throw,
      .ExceptionCatch = on_catch,
      .SingleStep = on_step,
      .FramePop = on_frame_pop,
      .Breakpoint = on_breakpoint,
      .FieldAccess = on_access,
      .FieldModification = on_modification,
      .MethodEntry = on_entry,
      .MethodExit = on_method_exit,
      .NativeMethodBind = on_bind,
      .MonitorWait = on_wait,
      .MonitorWaited = on_waited,
      .MonitorContendedEnter = on_enter,
      .MonitorContendedEntered = on_entered,
      .VMObjectAlloc = on_vm_alloc,
      .SampledObjectAlloc = on_sample,
  };
  events_add_queued_callbacks(&callbacks.named);
  callbacks.numbered[EVENT_VIRTUAL_THREAD_START - JVMTI_MIN_EVENT_TYPE_VAL] = on_virtual_start;
  callbacks.numbered[EVENT_VIRTUAL_THREAD_END - JVMTI_MIN_EVENT_TYPE_VAL] = on_virtual_end;
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks.named, sizeof callbacks);
}
