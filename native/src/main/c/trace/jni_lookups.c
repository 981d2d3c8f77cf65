// Fires a tracepoint as native code looks up a method or a field, which is slow enough to be worth
// caching. The class NativeProbe documents the native.
#include <jvmti.h>
#include <string.h>

#include "agent.h"
#include "jni_hooks.h"
#include "natives.h"
#include "trace/probe_calls.h"

#define EACH_LOOKUP(X)      \
  X(jmethodID, GetMethodID) \
  X(jmethodID, GetStaticMethodID) X(jfieldID, GetFieldID) X(jfieldID, GetStaticFieldID)

static jvmtiEnv *jvmti;
static _Atomic jint tracepoint;

static jobject pass_text(JNIEnv *jni, jobject token, const char *text) {
  jstring string = token == NULL ? NULL : (*jni)->NewStringUTF(jni, text);
  (*jni)->ExceptionClear(jni);
  token = probe_value(jni, token, 'L', (jvalue){.l = string});
  (*jni)->DeleteLocalRef(jni, string);
  return token;
}

// A lookup may initialise a class, so its caller is ready for Java to run.
static void fire(JNIEnv *jni, const char *function, jclass type, const char *name,
                 const char *descriptor) {
  jint point = tracepoint;
  char *owner;
  if (point == 0 || name == NULL || descriptor == NULL || (*jni)->ExceptionCheck(jni) ||
      (*jvmti)->GetClassSignature(jvmti, type, &owner, NULL)) {
    return;
  }
  bool is_plain = owner[0] == 'L';
  if (is_plain) owner[strlen(owner) - 1] = '\0';
  jobject token = pass_text(jni, probe_point(jni, point), function);
  token = pass_text(jni, pass_text(jni, pass_text(jni, token, owner + is_plain), name), descriptor);
  probe_commit(jni, token);
  (*jvmti)->Deallocate(jvmti, (unsigned char *)owner);
}

#define DEFINE_TRACED(result, function)                                       \
  DEFINE_REAL(function);                                                      \
  static result traced_##function(JNIEnv *jni, jclass type, const char *name, \
                                  const char *descriptor) {                   \
    fire(jni, #function, type, name, descriptor);                             \
    return real_##function(jni, type, name, descriptor);                      \
  }
EACH_LOOKUP(DEFINE_TRACED)

#define HOOK_OF(result, function) JNI_HOOK(function, traced_##function),
static JniHook hooks[] = {EACH_LOOKUP(HOOK_OF)};

static void trace_lookups(STATIC_NATIVE, jint point) {
  if (point == tracepoint || !probe_prepare(jni) ||
      (jvmti == NULL && (*agent_vm)->GetEnv(agent_vm, (void **)&jvmti, JVMTI_VERSION_1_2))) {
    return;
  }
  tracepoint = point;
  jni_hooks_switch(jvmti, hooks, LENGTH_OF(hooks), point != 0);
}

static const JNINativeMethod lookup_methods[] = {{"traceLookups", "(I)V", trace_lookups}};
BIND_NATIVES("dev/borescope/internal/boot/NativeProbe", lookup_methods);
