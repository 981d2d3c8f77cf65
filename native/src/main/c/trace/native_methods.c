// Binds the native methods that a trace wants to wrappers. The class NativeProbe documents the
// natives.
#include <jvmti.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "agent.h"
#include "hotspot/vm_structs.h"
#include "natives.h"
#include "trace/native_wrappers.h"
#include "trace/probe_calls.h"

#define MAX_WANTED 4096

// Never disposed of, since a thread may still be in its callback.
static jvmtiEnv *binder;

// Its holder never calls the JVM.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static NativeProbes wanted[MAX_WANTED];
static _Atomic int wanted_count;

// Whether this JVM keeps a method's code where code_of looks.
static _Atomic bool has_read_code;

static NativeProbes *find(const char *owner, const char *name, const char *descriptor) {
  for (int at = 0; at < wanted_count; at++) {
    NativeProbes *it = &wanted[at];
    if (!strcmp(it->name, name) && !strcmp(it->owner, owner) &&
        !strcmp(it->descriptor, descriptor)) {
      return it;
    }
  }
  return NULL;
}

// Null unless the method has a probe.
static NativeProbes *probes_of(JNIEnv *jni, jmethodID method) {
  char *owner = NULL, *name = NULL, *descriptor = NULL;
  jclass type = NULL;
  NativeProbes *it = NULL;
  if (!(*binder)->GetMethodName(binder, method, &name, &descriptor, NULL) &&
      !(*binder)->GetMethodDeclaringClass(binder, method, &type) &&
      !(*binder)->GetClassSignature(binder, type, &owner, NULL)) {
    it = find(owner, name, descriptor);
  }
  (*binder)->Deallocate(binder, (unsigned char *)owner);
  (*binder)->Deallocate(binder, (unsigned char *)name);
  (*binder)->Deallocate(binder, (unsigned char *)descriptor);
  (*jni)->DeleteLocalRef(jni, type);
  return it != NULL && (it->method != 0 || it->tracepoint != 0) ? it : NULL;
}

static void *wrapper_of(NativeProbes *probes, jmethodID method, void *code) {
  pthread_mutex_lock(&lock);
  void *wrapper = wrappers_take(probes, method, code);
  pthread_mutex_unlock(&lock);
  return wrapper;
}

// Java hears of it only later, by when a masked method's callees would have shown its secrets.
static void miss(JNIEnv *jni, NativeProbes *probes) {
  if (probes->method != 0 && probes->role == MASKED) probe_mask_all(jni);
  probes->is_missed = true;
}

static void JNICALL on_bind(jvmtiEnv *jvmti UNUSED, JNIEnv *jni, jthread thread UNUSED,
                            jmethodID method, void *code UNUSED, void **chosen) {
  NativeProbes *probes = jni == NULL || wrappers_contain(*chosen) ? NULL : probes_of(jni, method);
  void *wrapper = probes == NULL ? NULL : wrapper_of(probes, method, *chosen);
  if (wrapper != NULL) {
    *chosen = wrapper;
  } else if (probes != NULL) {
    miss(jni, probes);
  }
}

static void listen(jvmtiEventMode mode) {
  (*binder)->SetEventNotificationMode(binder, mode, JVMTI_EVENT_NATIVE_METHOD_BIND, NULL);
}

static void open_binder(void) {
  jvmtiEventCallbacks callbacks = {.NativeMethodBind = on_bind};
  if ((*agent_vm)->GetEnv(agent_vm, (void **)&binder, JVMTI_VERSION_1_2) == JNI_OK) {
    (*binder)->AddCapabilities(binder,
                               &(jvmtiCapabilities){.can_generate_native_method_bind_events = 1});
    (*binder)->SetEventCallbacks(binder, &callbacks, sizeof callbacks);
  }
}

static char *copy_of(JNIEnv *jni, jstring text) {
  char *copy = calloc((*jni)->GetStringUTFLength(jni, text) + 1, 1);
  if (copy != NULL)
    (*jni)->GetStringUTFRegion(jni, text, 0, (*jni)->GetStringLength(jni, text), copy);
  return copy;
}

static jboolean want(STATIC_NATIVE, jstring owner, jstring name, jstring descriptor, jint role,
                     jint id) {
  static pthread_once_t opened = PTHREAD_ONCE_INIT;
  pthread_once(&opened, open_binder);
  if (binder == NULL || !probe_prepare(jni)) return false;
  char *texts[] = {copy_of(jni, owner), copy_of(jni, name), copy_of(jni, descriptor)};
  bool is_whole = texts[0] != NULL && texts[1] != NULL && texts[2] != NULL;
  pthread_mutex_lock(&lock);
  NativeProbes *it = is_whole ? find(texts[0], texts[1], texts[2]) : NULL;
  bool is_new = is_whole && it == NULL && wanted_count < MAX_WANTED;
  if (is_new) {
    it = &wanted[wanted_count];
    *it = (NativeProbes){.owner = texts[0], .name = texts[1], .descriptor = texts[2]};
    wanted_count++;
  }
  pthread_mutex_unlock(&lock);
  for (size_t at = 0; at < LENGTH_OF(texts) && !is_new; at++) free(texts[at]);
  if (it == NULL) return false;
  if (role == POINT) {
    it->tracepoint = id;
  } else if (role != it->role || id != it->method) {
    // A call that begins meanwhile must not get the id without the role that goes with it.
    it->method = 0;
    it->role = role;
    it->method = id;
  }
  listen(JVMTI_ENABLE);
  return true;
}

// A native method's code is the word after its Method, to which its id points.
static void *code_of(jmethodID method) {
  static _Atomic intptr_t size;
  if (size == 0) size = vm_size_of("Method");
  return size == VM_ABSENT ? NULL : *(void *volatile *)(*(char *volatile *)method + size);
}

static void bind(JNIEnv *jni, jclass type, const NativeProbes *probes, void *code) {
  JNINativeMethod method = {(char *)probes->name, (char *)probes->descriptor, code};
  (*jni)->RegisterNatives(jni, type, &method, 1);
  (*jni)->ExceptionClear(jni);
}

static void wrap_linked(STATIC_NATIVE, jclass type, jboolean reads_code, jboolean may_bind) {
  jint count;
  jmethodID *methods;
  jmethodID own = (*jni)->GetStaticMethodID(jni, declaring_class, "wrap", "(Ljava/lang/Class;ZZ)V");
  jmethodID never =
      own == NULL ? NULL : (*jni)->GetStaticMethodID(jni, declaring_class, "neverLinked", "()V");
  // A class that is not prepared has linked nothing.
  if (never == NULL || (*binder)->GetClassMethods(binder, type, &count, &methods)) return;
  has_read_code = reads_code && code_of(own) == wrap_linked;
  for (jint at = 0; at < count; at++) {
    jboolean is_native = false;
    (*binder)->IsMethodNative(binder, methods[at], &is_native);
    NativeProbes *probes = is_native ? probes_of(jni, methods[at]) : NULL;
    void *code = probes != NULL && has_read_code ? code_of(methods[at]) : NULL;
    if (probes == NULL || (code != NULL && (code == code_of(never) || wrappers_contain(code))))
      continue;
    void *wrapper = code != NULL && may_bind ? wrapper_of(probes, methods[at], code) : NULL;
    if (wrapper != NULL) {
      bind(jni, type, probes, wrapper);
    } else {
      miss(jni, probes);
    }
  }
  (*binder)->Deallocate(binder, (unsigned char *)methods);
}

static jstring take_missed(STATIC_NATIVE) {
  for (int at = 0; at < wanted_count; at++) {
    NativeProbes *it = &wanted[at];
    char *text;
    if (it->is_missed && !atomic_exchange(&it->is_reported, true) &&
        asprintf(&text, "%.*s.%s", (int)strlen(it->owner) - 2, it->owner + 1, it->name) >= 0) {
      jstring name = (*jni)->NewStringUTF(jni, text);
      free(text);
      return name;
    }
  }
  return NULL;
}

static void unwrap_all(STATIC_NATIVE, jobject platform_loader) {
  listen(JVMTI_DISABLE);
  for (int at = 0; at < wanted_count; at++) {
    wanted[at].method = wanted[at].tracepoint = 0;
    wanted[at].is_missed = wanted[at].is_reported = false;
  }
  const Wrapping *it;
  for (int at = 0; has_read_code && (it = wrappers_at(at)) != NULL; at++) {
    jclass type;
    jobject loader = NULL;
    // It fails for a class that has been unloaded.
    if ((*binder)->GetMethodDeclaringClass(binder, it->method, &type)) continue;
    (*binder)->GetClassLoader(binder, type, &loader);
    if (!(*jni)->IsSameObject(jni, loader, platform_loader) && code_of(it->method) == it->wrapper) {
      bind(jni, type, it->probes, it->code);
    }
    (*jni)->DeleteLocalRef(jni, loader);
    (*jni)->DeleteLocalRef(jni, type);
  }
}

static const JNINativeMethod native_probe_methods[] = {
    {"want", "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;II)Z", want},
    {"wrap", "(Ljava/lang/Class;ZZ)V", wrap_linked},
    {"takeMissed", "()Ljava/lang/String;", take_missed},
    {"unwrap", "(Ljava/lang/ClassLoader;)V", unwrap_all},
};
BIND_NATIVES("dev/borescope/internal/boot/NativeProbe", native_probe_methods);
