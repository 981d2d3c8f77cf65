// Prints a line for each event of the Scenario, as EventLog.java does through the API.
#include <jvmti.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define SCENARIO "Ldev/borescope/tests/jvmti/Scenario;"
#define ON_THREAD jvmtiEnv *env, JNIEnv *jni, jthread thread
#define AT ON_THREAD, jmethodID method, jlocation location
#define ENABLE(event, on) \
  (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_##event, on)

static jvmtiEnv *jvmti;

// The events since VMInit in methods that switch virtual threads, which the API only counts.
static _Atomic int unsafe_for_java;

static const char *thread_name(void) {
  jvmtiThreadInfo info;
  return (*jvmti)->GetThreadInfo(jvmti, NULL, &info) ? "" : info.name;
}

static const char *name_of(jclass type) {
  char *name;
  return (*jvmti)->GetClassSignature(jvmti, type, &name, NULL) ? "" : name;
}

static const char *holder_of(jmethodID method) {
  jclass type;
  return (*jvmti)->GetMethodDeclaringClass(jvmti, method, &type) ? "" : name_of(type);
}

// NULL for another class's.
static const char *scenario_method(jmethodID method) {
  char *name = NULL;
  if (strcmp(holder_of(method), SCENARIO) == 0)
    (*jvmti)->GetMethodName(jvmti, method, &name, NULL, NULL);
  return name;
}

static void of_jvm(const char *event) {
  printf("jvm: %s\n", event);
}

static void of_thread(const char *event, const char *rest) {
  const char *name = thread_name();
  if (strncmp(name, "scene", 5) == 0) printf("%s: %s%s\n", name, event, rest);
}

static void of_class(const char *event, const char *name) {
  if (strstr(name, "$Lazy")) of_thread(event, " Lazy");
  if (strstr(name, "Adler32")) of_thread(event, " Adler32");
}

static void at(const char *event, jmethodID method, jlocation location, long detail) {
  const char *name = scenario_method(method);
  char rest[200];
  if (name == NULL) return;
  snprintf(rest, sizeof rest, " %s %ld %ld", name, (long)location, detail);
  of_thread(event, rest);
}

// clang-format off
static void on_start(jvmtiEnv *env, JNIEnv *jni) { of_jvm("VMStart"); }
static void on_init(ON_THREAD) { of_jvm("VMInit"); unsafe_for_java = 0; }
static void on_death(jvmtiEnv *env, JNIEnv *jni) { printf("jvm: VMDeath, lost %d\n", unsafe_for_java); fflush(stdout); }
static void on_gc_start(jvmtiEnv *env) { of_jvm("GCStart"); }
static void on_gc_finish(jvmtiEnv *env) { of_jvm("GCFinish"); }
static void on_free(jvmtiEnv *env, jlong tag) { printf("jvm: ObjectFree %ld\n", (long)tag); }
static void on_dump(jvmtiEnv *env) { of_jvm("DataDumpRequest"); }
static void on_exhausted(jvmtiEnv *env, JNIEnv *jni, jint flags, const void *unused, const char *text) { of_jvm("ResourceExhausted"); }
static void on_virtual_start(ON_THREAD) { of_jvm("VirtualThreadStart"); }
static void on_virtual_end(ON_THREAD) { of_jvm("VirtualThreadEnd"); }
static void on_thread_end(ON_THREAD) { of_thread("ThreadEnd", ""); }
static void on_load(ON_THREAD, jclass type) { of_class("ClassLoad", name_of(type)); }
static void on_vm_alloc(ON_THREAD, jobject object, jclass type, jlong size) { of_class("VMObjectAlloc", name_of(type)); }
static void on_step(AT) { at("SingleStep", method, location, 0); }
static void on_entry(ON_THREAD, jmethodID method) { at("MethodEntry", method, 0, 0); }
static void on_return(ON_THREAD, jmethodID method, jboolean thrown, jvalue result) { at("MethodExit", method, 0, thrown); }
static void on_pop(ON_THREAD, jmethodID method, jboolean thrown) { at("FramePop", method, 0, thrown); }
static void on_throw(AT, jobject thrown, jmethodID catcher, jlocation handler) { at("Exception", method, location, catcher ? handler : -1); }
static void on_catch(AT, jobject thrown) { at("ExceptionCatch", method, location, 0); }
static void on_read(AT, jclass type, jobject object, jfieldID field) { at("FieldAccess", method, location, 0); }
static void on_write(AT, jclass type, jobject object, jfieldID field, char kind, jvalue value) { at("FieldModification", method, location, value.i); }
static void on_wait(ON_THREAD, jobject monitor, jlong millis) { of_thread("MonitorWait", ""); }
static void on_waited(ON_THREAD, jobject monitor, jboolean timed_out) { of_thread("MonitorWaited", ""); }
static void on_enter(ON_THREAD, jobject monitor) { of_thread("MonitorContendedEnter", ""); }
static void on_entered(ON_THREAD, jobject monitor) { of_thread("MonitorContendedEntered", ""); }
// clang-format on

static void on_bind(ON_THREAD, jmethodID method, void *old, void **new) {
  if (jni == NULL) return;
  const char *holder = holder_of(method);
  of_class("NativeMethodBind", holder);
  unsafe_for_java += strstr(holder, "lang/VirtualThread") || strstr(holder, "vm/Continuation");
}

static void on_file(jvmtiEnv *env, JNIEnv *jni, jclass old, jobject loader, const char *name,
                    jobject domain, jint length, const unsigned char *bytes, jint *new_length,
                    unsigned char **new_bytes) {
  if (name != NULL) of_class("ClassFileLoad", name);
}

static void on_compiled(jvmtiEnv *env, jmethodID method, jint size, const void *code, jint count,
                        const jvmtiAddrLocationMap *map, const void *info) {
  const char *name = scenario_method(method);
  if (name != NULL) printf("jvm: Compiled %s\n", name);
}

static void on_sample(ON_THREAD, jobject object, jclass type, jlong size) {
  of_class("SampledObjectAlloc", name_of(type));
  if (strstr(name_of(type), "$Lazy") && name_of(type)[0] == 'L') (*jvmti)->SetTag(jvmti, object, 7);
}

static void on_breakpoint(AT) {
  at("Breakpoint", method, location, 0);
  (*jvmti)->NotifyFramePop(jvmti, thread, 0);
}

static void on_prepare(ON_THREAD, jclass type) {
  of_class("ClassPrepare", name_of(type));
}

static void watch(JNIEnv *jni) {
  jclass type = (*jni)->FindClass(jni, "dev/borescope/tests/jvmti/Scenario");
  jfieldID field = (*jni)->GetStaticFieldID(jni, type, "watched", "I");
  (*jvmti)->SetFieldAccessWatch(jvmti, type, field);
  (*jvmti)->SetFieldModificationWatch(jvmti, type, field);
  (*jvmti)->SetBreakpoint(jvmti, (*jni)->GetStaticMethodID(jni, type, "work", "(I)I"), 0);
}

static void on_thread_start(ON_THREAD) {
  if (strncmp(thread_name(), "scene", 5) != 0) return;
  of_thread("ThreadStart", "");
  ENABLE(EXCEPTION, thread), ENABLE(EXCEPTION_CATCH, thread);
  if (strcmp(thread_name(), "scene-steps") != 0) return;
  watch(jni);
  ENABLE(SINGLE_STEP, thread), ENABLE(METHOD_ENTRY, thread), ENABLE(METHOD_EXIT, thread);
  ENABLE(FRAME_POP, thread), ENABLE(MONITOR_WAIT, thread), ENABLE(MONITOR_WAITED, thread);
  ENABLE(MONITOR_CONTENDED_ENTER, thread), ENABLE(MONITOR_CONTENDED_ENTERED, thread);
  ENABLE(SAMPLED_OBJECT_ALLOC, thread);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  jvmtiCapabilities all;
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_11);
  (*jvmti)->GetPotentialCapabilities(jvmti, &all);
  (*jvmti)->AddCapabilities(jvmti, &all);
  (*jvmti)->SetHeapSamplingInterval(jvmti, 0);
  jvmtiEventCallbacks callbacks = {
      .VMStart = on_start,
      .VMInit = on_init,
      .VMDeath = on_death,
      .GarbageCollectionStart = on_gc_start,
      .GarbageCollectionFinish = on_gc_finish,
      .ObjectFree = on_free,
      .DataDumpRequest = on_dump,
      .ResourceExhausted = on_exhausted,
      .CompiledMethodLoad = on_compiled,
      .ThreadStart = on_thread_start,
      .ThreadEnd = on_thread_end,
      .ClassFileLoadHook = on_file,
      .ClassLoad = on_load,
      .ClassPrepare = on_prepare,
      .VMObjectAlloc = on_vm_alloc,
      .SampledObjectAlloc = on_sample,
      .NativeMethodBind = on_bind,
      .SingleStep = on_step,
      .Breakpoint = on_breakpoint,
      .MethodEntry = on_entry,
      .MethodExit = on_return,
      .FramePop = on_pop,
      .Exception = on_throw,
      .ExceptionCatch = on_catch,
      .FieldAccess = on_read,
      .FieldModification = on_write,
      .MonitorWait = on_wait,
      .MonitorWaited = on_waited,
      .MonitorContendedEnter = on_enter,
      .MonitorContendedEntered = on_entered,
  };
#if RELEASE >= 21
  callbacks.VirtualThreadStart = on_virtual_start;
  callbacks.VirtualThreadEnd = on_virtual_end;
  ENABLE(VIRTUAL_THREAD_START, NULL), ENABLE(VIRTUAL_THREAD_END, NULL);
#endif
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  ENABLE(VM_START, NULL), ENABLE(VM_INIT, NULL), ENABLE(VM_DEATH, NULL), ENABLE(OBJECT_FREE, NULL);
  ENABLE(GARBAGE_COLLECTION_START, NULL), ENABLE(GARBAGE_COLLECTION_FINISH, NULL);
  ENABLE(DATA_DUMP_REQUEST, NULL), ENABLE(RESOURCE_EXHAUSTED, NULL), ENABLE(BREAKPOINT, NULL);
  ENABLE(COMPILED_METHOD_LOAD, NULL), ENABLE(THREAD_START, NULL), ENABLE(THREAD_END, NULL);
  ENABLE(CLASS_FILE_LOAD_HOOK, NULL), ENABLE(CLASS_LOAD, NULL), ENABLE(CLASS_PREPARE, NULL);
  ENABLE(VM_OBJECT_ALLOC, NULL), ENABLE(NATIVE_METHOD_BIND, NULL);
  ENABLE(FIELD_ACCESS, NULL), ENABLE(FIELD_MODIFICATION, NULL);
  return JNI_OK;
}
