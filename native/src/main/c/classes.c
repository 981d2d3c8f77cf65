#include "classes.h"

#include <stdbool.h>
#include <string.h>

#include "natives.h"

#define LOADER_BINARY_NAME "dev.borescope.internal.boot.AgentLoader"

#define MAX_NAME_CHARS 160
#define NAME_BYTES (3 * MAX_NAME_CHARS + 1)

enum { IN_JDK, IN_BOOT_LOADER, IN_OWN_LOADER };

typedef struct {
  const char *name;
  const jbyte *bytes;
  size_t length;
} EmbeddedClass;

extern const EmbeddedClass embedded_classes[];
extern const NativeBinding __start_native_bindings[] __attribute__((visibility("hidden")));
extern const NativeBinding __stop_native_bindings[] __attribute__((visibility("hidden")));

bool classes_bind(JNIEnv *jni, jclass type, const char *internal_name) {
  for (const NativeBinding *at = __start_native_bindings; at < __stop_native_bindings; at++) {
    if (strcmp(at->class_name, internal_name) == 0 &&
        (*jni)->RegisterNatives(jni, type, at->methods, at->count) != JNI_OK) {
      return false;
    }
  }
  return true;
}

// Returns NULL, with no exception, for a name that is not embedded.
static jclass define(JNIEnv *jni, jobject loader, const char *name) {
  const EmbeddedClass *embedded = embedded_classes;
  while (embedded->name != NULL && strcmp(embedded->name, name) != 0) embedded++;
  if (embedded->name == NULL) return NULL;

  jclass defined = (*jni)->DefineClass(jni, name, loader, embedded->bytes, embedded->length);
  return defined != NULL && classes_bind(jni, defined, name) ? defined : NULL;
}

// Cuts a name that is too long to be one of ours.
static void copy_internal_name(JNIEnv *jni, jstring name, char to[static NAME_BYTES]) {
  jsize length = (*jni)->GetStringLength(jni, name);
  (*jni)->GetStringUTFRegion(jni, name, 0, length < MAX_NAME_CHARS ? length : MAX_NAME_CHARS, to);
  for (char *dot = to; (dot = strchr(dot, '.')) != NULL;) *dot = '/';
}

static jclass define_embedded(STATIC_NATIVE, jobject loader, jstring binary_name) {
  char name[NAME_BYTES] = "";
  copy_internal_name(jni, binary_name, name);
  return define(jni, loader, name);
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static jint place_of(STATIC_NATIVE, jstring binary_name) {
  char name[NAME_BYTES] = "";
  copy_internal_name(jni, binary_name, name);
  if (starts_with(name, "dev/borescope/internal/boot/")) return IN_BOOT_LOADER;
  bool is_own = starts_with(name, "dev/borescope/") || starts_with(name, "org/objectweb/asm/");
  return is_own ? IN_OWN_LOADER : IN_JDK;
}

static const JNINativeMethod loader_methods[] = {
    {"defineEmbedded", "(Ljava/lang/ClassLoader;Ljava/lang/String;)Ljava/lang/Class;",
     define_embedded},
    {"placeOf", "(Ljava/lang/String;)I", place_of},
};
BIND_NATIVES(LOADER_CLASS, loader_methods);

// The loader keeps itself in a static field: callbacks may run its classes until the process ends.
static jobject create_loader(JNIEnv *jni) {
  jclass loader_class = define(jni, NULL, LOADER_CLASS);
  if (loader_class == NULL) return NULL;
  jmethodID constructor = (*jni)->GetMethodID(jni, loader_class, "<init>", "()V");
  return constructor == NULL ? NULL : (*jni)->NewObject(jni, loader_class, constructor);
}

jclass classes_load_entry_point(JNIEnv *jni, const char *internal_name) {
  jobject loader = create_loader(jni);
  return loader == NULL ? NULL : define(jni, loader, internal_name);
}

// FindClass would also search the class path, where an application may have our jars.
jclass classes_find_loader_class(JNIEnv *jni) {
  jclass classes = (*jni)->FindClass(jni, "java/lang/Class");
  jmethodID for_name = classes == NULL
                           ? NULL
                           : (*jni)->GetStaticMethodID(
                                 jni, classes, "forName",
                                 "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;");
  jstring name = for_name == NULL ? NULL : (*jni)->NewStringUTF(jni, LOADER_BINARY_NAME);
  jclass found =
      name == NULL ? NULL
                   : (*jni)->CallStaticObjectMethod(jni, classes, for_name, name, JNI_FALSE, NULL);
  if ((*jni)->ExceptionCheck(jni)) found = NULL;
  (*jni)->ExceptionClear(jni);
  return found;
}

jobject classes_loader(JNIEnv *jni) {
  jclass loader_class = classes_find_loader_class(jni);
  if (loader_class == NULL) return create_loader(jni);
  jfieldID field = (*jni)->GetStaticFieldID(jni, loader_class, "instance", "L" LOADER_CLASS ";");
  return field == NULL ? NULL : (*jni)->GetStaticObjectField(jni, loader_class, field);
}
