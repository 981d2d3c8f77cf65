#include "trace/probe_calls.h"

#include <string.h>

#define OBJECT "Ljava/lang/Object;"

// In the order of these.
#define TYPES "JDLVT"

static jclass probe;
static jmethodID begin, point, watched, commit, values[3], exits[5];
static jfieldID masks_all;
static __thread bool is_inside;

bool probe_prepare(JNIEnv *jni) {
  static const struct {
    jmethodID *id;
    const char *name, *descriptor;
  } methods[] = {
      {&begin, "begin", "(I" OBJECT ")" OBJECT},
      {&point, "point", "(I)" OBJECT},
      {&watched, "watched", "(" OBJECT "Z)" OBJECT},
      {&commit, "commit", "(" OBJECT ")" OBJECT},
      {&values[0], "value", "(" OBJECT "J)" OBJECT},
      {&values[1], "value", "(" OBJECT "D)" OBJECT},
      {&values[2], "value", "(" OBJECT OBJECT ")" OBJECT},
      {&exits[0], "exit", "(" OBJECT "J)V"},
      {&exits[1], "exit", "(" OBJECT "D)V"},
      {&exits[2], "exit", "(" OBJECT OBJECT ")V"},
      {&exits[3], "exit", "(" OBJECT ")V"},
      {&exits[4], "thrown", "(" OBJECT OBJECT ")V"},
  };
  if (probe != NULL) return true;
  jclass found = (*jni)->FindClass(jni, "dev/borescope/internal/boot/TraceProbe");
  if (found == NULL) return false;
  for (size_t at = 0; at < sizeof methods / sizeof methods[0]; at++) {
    *methods[at].id =
        (*jni)->GetStaticMethodID(jni, found, methods[at].name, methods[at].descriptor);
    if (*methods[at].id == NULL) return false;
  }
  masks_all = (*jni)->GetStaticFieldID(jni, found, "masksAll", "Z");
  probe = masks_all == NULL ? NULL : (*jni)->NewGlobalRef(jni, found);
  return probe != NULL;
}

// Sets the field, since a call could fail on a full stack.
void probe_mask_all(JNIEnv *jni) {
  (*jni)->SetStaticBooleanField(jni, probe, masks_all, true);
}

// A full stack makes the call throw, and the event is lost.
static jobject call(JNIEnv *jni, jmethodID method, jvalue first, jvalue second) {
  is_inside = true;
  jobject token = (*jni)->CallStaticObjectMethodA(jni, probe, method, (jvalue[]){first, second});
  (*jni)->ExceptionClear(jni);
  is_inside = false;
  return token;
}

static jobject step(JNIEnv *jni, jmethodID method, jobject token, jvalue value) {
  if (token == NULL) return NULL;
  jobject next = call(jni, method, (jvalue){.l = token}, value);
  (*jni)->DeleteLocalRef(jni, token);
  return next;
}

jobject probe_begin(JNIEnv *jni, jint method, jobject receiver, bool masked) {
  if (is_inside) return NULL;
  jobject token = call(jni, begin, (jvalue){.i = method}, (jvalue){.l = receiver});
  return step(jni, watched, token, (jvalue){.z = masked});
}

jobject probe_point(JNIEnv *jni, jint tracepoint) {
  return is_inside ? NULL : call(jni, point, (jvalue){.i = tracepoint}, (jvalue){0});
}

jobject probe_value(JNIEnv *jni, jobject token, char type, jvalue value) {
  return step(jni, values[strchr(TYPES, type) - TYPES], token, value);
}

jobject probe_commit(JNIEnv *jni, jobject token) {
  return step(jni, commit, token, (jvalue){0});
}

void probe_exit(JNIEnv *jni, jobject token, char type, jvalue value) {
  if (token == NULL) return;
  is_inside = true;
  (*jni)->CallStaticVoidMethodA(jni, probe, exits[strchr(TYPES, type) - TYPES],
                                (jvalue[]){{.l = token}, value});
  (*jni)->ExceptionClear(jni);
  is_inside = false;
  (*jni)->DeleteLocalRef(jni, token);
}
