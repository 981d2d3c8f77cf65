// The irregular functions on the JVM as a whole.
#include <stdlib.h>
#include <string.h>

#include "jvmti/bridge.h"

// Returns the name of each parameter.
static jobjectArray take_parameters(JNIEnv *jni, jvmtiEnv *jvmti, jint count,
                                    jvmtiParamInfo *parameters) {
  jobjectArray names = new_objects(jni, count, NULL);
  for (jint index = 0; index < count; index++) {
    put(jni, names, index, take_string(jni, jvmti, parameters[index].name));
  }
  release(jvmti, parameters);
  return names;
}

FUNCTION(jobjectArray, GetExtensionEvents, "(J)" OBJECTS) {
  ENTER;
  jint count;
  jvmtiExtensionEventInfo *events;
  if (!TRY(GetExtensionEvents, &count, &events)) return NULL;
  jobjectArray rows = new_objects(jni, count, NULL);
  for (jint index = 0; index < count; index++) {
    jvmtiExtensionEventInfo *event = &events[index];
    put(jni, rows, index,
        TUPLE(take_string(jni, jvmti, event->id), take_string(jni, jvmti, event->short_description),
              LONGS(event->extension_event_index),
              take_parameters(jni, jvmti, event->param_count, event->params)));
  }
  release(jvmti, events);
  return rows;
}

FUNCTION(jobjectArray, GetExtensionFunctions, "(J)" OBJECTS) {
  ENTER;
  jint count;
  jvmtiExtensionFunctionInfo *functions;
  if (!TRY(GetExtensionFunctions, &count, &functions)) return NULL;
  jobjectArray rows = new_objects(jni, count, NULL);
  for (jint index = 0; index < count; index++) {
    jvmtiExtensionFunctionInfo *function = &functions[index];
    put(jni, rows, index,
        TUPLE(take_string(jni, jvmti, function->id),
              take_string(jni, jvmti, function->short_description), LONGS((jlong)function->func),
              take_parameters(jni, jvmti, function->param_count, function->params)));
    release(jvmti, function->errors);
  }
  release(jvmti, functions);
  return rows;
}

#define TRY_EXTENSION(...)                                  \
  succeeded(jni, jvmti, "an extension",                     \
            jvmti == NULL ? JVMTI_ERROR_INVALID_ENVIRONMENT \
                          : ((jvmtiExtensionFunction)function)(jvmti, __VA_ARGS__))

FUNCTION(jboolean, callFlagExtension, "(JJ)Z", jlong function) {
  ENTER;
  jboolean flag;
  return TRY_EXTENSION(&flag) && flag;
}

FUNCTION(jobject, callThreadExtension, "(JJ" OBJECT ")" OBJECT, jlong function, jthread thread) {
  ENTER;
  jthread other = NULL;
  return TRY_EXTENSION(thread, &other) ? other : NULL;
}

static jbyteArray take_text(JNIEnv *jni, jvmtiEnv *jvmti, char *text) {
  return text == NULL ? NULL : take_bytes(jni, jvmti, strlen(text), (unsigned char *)text);
}

// Returns a name and a value for each property, as bytes: they come from the command line, which
// need not be the modified UTF-8 that JNI insists on.
FUNCTION(jobjectArray, GetSystemProperties, "(J)" OBJECTS) {
  ENTER;
  jint count;
  char **names;
  if (!TRY(GetSystemProperties, &count, &names)) return NULL;
  jobjectArray texts = new_objects(jni, 2 * count, NULL);
  for (jint index = 0; index < count; index++) {
    char *value;
    if ((*jvmti)->GetSystemProperty(jvmti, names[index], &value)) value = NULL;
    put(jni, texts, 2 * index, take_text(jni, jvmti, names[index]));
    put(jni, texts, 2 * index + 1, take_text(jni, jvmti, value));
  }
  release(jvmti, names);
  return texts;
}

#define ON_TEXT(name)                                      \
  FUNCTION(void, name, "(J" STRING ")V", jstring string) { \
    ENTER;                                                 \
    SCOPED char *text = text_of(jni, string);              \
    if (text != NULL) TRY(name, text);                     \
  }
ON_TEXT(AddToBootstrapClassLoaderSearch)
ON_TEXT(AddToSystemClassLoaderSearch)
ON_TEXT(SetNativeMethodPrefix)

FUNCTION(void, SetNativeMethodPrefixes, "(J" OBJECTS ")V", jobjectArray list) {
  ENTER;
  jint count, copied = 0;
  SCOPED jstring *strings = elements_of(jni, list, &count);
  SCOPED char **prefixes = strings == NULL ? NULL : allocate(jni, count, sizeof *prefixes);
  if (prefixes == NULL) return;
  while (copied < count && (prefixes[copied] = text_of(jni, strings[copied])) != NULL) copied++;
  if (copied == count) TRY(SetNativeMethodPrefixes, count, prefixes);
  while (copied > 0) free(prefixes[--copied]);
}
