// The irregular functions on the JVM as a whole.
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
