#include "classes.h"

#include <string.h>

#include "natives.h"

typedef struct {
  const char *name;
  const jbyte *bytes;
  size_t length;
} EmbeddedClass;

extern const EmbeddedClass embedded_classes[];
extern const NativeBinding __start_native_bindings[] __attribute__((visibility("hidden")));
extern const NativeBinding __stop_native_bindings[] __attribute__((visibility("hidden")));

// Returns NULL, with no exception, for a name that is not embedded.
static jclass define(JNIEnv *jni, jobject loader, const char *name) {
  const EmbeddedClass *embedded = embedded_classes;
  while (embedded->name != NULL && strcmp(embedded->name, name) != 0) embedded++;
  if (embedded->name == NULL) return NULL;

  jclass defined = (*jni)->DefineClass(jni, name, loader, embedded->bytes, embedded->length);
  if (defined == NULL) return NULL;
  for (const NativeBinding *at = __start_native_bindings; at < __stop_native_bindings; at++) {
    if (strcmp(at->class_name, name) == 0 &&
        (*jni)->RegisterNatives(jni, defined, at->methods, at->count) != JNI_OK) {
      return NULL;
    }
  }
  return defined;
}

static jclass define_embedded(JNIEnv *jni, jobject loader, jstring internal_name) {
  const char *name = (*jni)->GetStringUTFChars(jni, internal_name, NULL);
  if (name == NULL) return NULL;
  jclass defined = define(jni, loader, name);
  (*jni)->ReleaseStringUTFChars(jni, internal_name, name);
  return defined;
}

static const JNINativeMethod loader_methods[] = {
    {"defineEmbedded", "(Ljava/lang/String;)Ljava/lang/Class;", define_embedded},
};
BIND_NATIVES(LOADER_CLASS, loader_methods);

jclass classes_load_entry_point(JNIEnv *jni, const char *internal_name) {
  jclass loader_class = define(jni, NULL, LOADER_CLASS);
  if (loader_class == NULL) return NULL;
  jmethodID constructor = (*jni)->GetMethodID(jni, loader_class, "<init>", "()V");
  if (constructor == NULL) return NULL;
  jobject loader = (*jni)->NewObject(jni, loader_class, constructor);
  // The reference is never released: callbacks may run the loader's classes until the process ends.
  if (loader == NULL || (*jni)->NewGlobalRef(jni, loader) == NULL) return NULL;
  return define(jni, loader, internal_name);
}
