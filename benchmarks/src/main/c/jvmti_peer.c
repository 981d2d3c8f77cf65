// What Contest does through the Java API, as a C agent would do it.
#include <jvmti.h>
#include <stdlib.h>

#define METHOD(name) JNICALL Java_dev_borescope_benchmarks_jvmti_Peer_##name

static JavaVM *vm;
static jvmtiEnv *jvmti;
static jlong events;

static void JNICALL on_breakpoint(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                                  jlocation location) {
  events++;
}

static void JNICALL on_entry(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method) {
  events++;
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *loading_vm, void *reserved) {
  vm = loading_vm;
  (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_11);
  jvmtiEventCallbacks callbacks = {.Breakpoint = on_breakpoint, .MethodEntry = on_entry};
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  return JNI_VERSION_10;
}

JNIEXPORT jlong METHOD(sizes)(JNIEnv *jni, jclass type, jobject object, jint times) {
  jlong total = 0, size;
  while (times-- > 0) {
    if (!(*jvmti)->GetObjectSize(jvmti, object, &size)) total += size;
  }
  return total;
}

JNIEXPORT jlong METHOD(traces)(JNIEnv *jni, jclass type, jint times) {
  jlong total = 0;
  jvmtiFrameInfo frames[64];
  for (jint count; times-- > 0;) {
    if (!(*jvmti)->GetStackTrace(jvmti, NULL, 0, 64, frames, &count)) total += count;
  }
  return total;
}

// Returns the events since it was last called.
JNIEXPORT jlong METHOD(listen)(JNIEnv *jni, jclass type, jobject reflected, jboolean breakpoint,
                               jboolean on) {
  jmethodID method = (*jni)->FromReflectedMethod(jni, reflected);
  jvmtiCapabilities needed = {.can_generate_breakpoint_events = breakpoint,
                              .can_generate_method_entry_events = !breakpoint};
  jthread thread;
  (*jvmti)->GetCurrentThread(jvmti, &thread);
  if (on) (*jvmti)->AddCapabilities(jvmti, &needed);
  if (breakpoint) (on ? (*jvmti)->SetBreakpoint : (*jvmti)->ClearBreakpoint)(jvmti, method, 0);
  (*jvmti)->SetEventNotificationMode(
      jvmti, on, breakpoint ? JVMTI_EVENT_BREAKPOINT : JVMTI_EVENT_METHOD_ENTRY, thread);
  if (!on) (*jvmti)->RelinquishCapabilities(jvmti, &needed);
  jlong seen = events;
  events = 0;
  return seen;
}

static jint JNICALL on_object(jlong class_tag, jlong size, jlong *tag, jint length, void *totals) {
  ((jlong *)totals)[2 * class_tag]++;
  ((jlong *)totals)[2 * class_tag + 1] += size;
  return 0;
}

// Counts every class's objects, and returns the count for one.
JNIEXPORT jlong METHOD(histogram)(JNIEnv *jni, jclass type, jclass wanted) {
  jvmtiEnv *env;
  (*vm)->GetEnv(vm, (void **)&env, JVMTI_VERSION_11);
  (*env)->AddCapabilities(env, &(jvmtiCapabilities){.can_tag_objects = 1});
  jint count;
  jclass *classes;
  (*env)->GetLoadedClasses(env, &count, &classes);
  for (jint index = 0; index < count; index++) (*env)->SetTag(env, classes[index], index + 1);
  jlong *totals = calloc(2 * (count + 1), sizeof(jlong)), tag;
  (*env)->IterateThroughHeap(env, 0, NULL,
                             &(jvmtiHeapCallbacks){.heap_iteration_callback = on_object}, totals);
  (*env)->GetTag(env, wanted, &tag);
  jlong found = totals[2 * tag];
  free(totals);
  (*env)->Deallocate(env, (unsigned char *)classes);
  (*env)->DisposeEnvironment(env);
  return found;
}
