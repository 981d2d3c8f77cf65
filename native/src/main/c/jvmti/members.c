// The irregular functions on modules, classes, methods and fields.
#include <stdlib.h>

#include "jvmti/bridge.h"

FUNCTION(jobject, GetNamedModule, "(J" OBJECT STRING ")" OBJECT, jobject loader, jstring package) {
  ENTER;
  SCOPED char *name = text_of(jni, package);
  jobject module;
  return name != NULL && TRY(GetNamedModule, loader, name, &module) ? module : NULL;
}

#define ON_PACKAGE(function)                                                                \
  FUNCTION(void, function, "(J" OBJECT STRING OBJECT ")V", jobject module, jstring package, \
           jobject to) {                                                                    \
    ENTER;                                                                                  \
    SCOPED char *name = text_of(jni, package);                                              \
    if (name != NULL) TRY(function, module, name, to);                                      \
  }
ON_PACKAGE(AddModuleExports)
ON_PACKAGE(AddModuleOpens)

FUNCTION(jobjectArray, GetClassSignature, "(J" OBJECT ")" OBJECTS, jclass type) {
  ENTER;
  char *descriptor, *generic;
  if (!TRY(GetClassSignature, type, &descriptor, &generic)) return NULL;
  return TUPLE(take_string(jni, jvmti, descriptor), take_string(jni, jvmti, generic));
}

FUNCTION(jlongArray, GetClassVersionNumbers, "(J" OBJECT ")[J", jclass type) {
  ENTER;
  jint minor, major;
  return TRY(GetClassVersionNumbers, type, &minor, &major) ? LONGS(major, minor) : NULL;
}

FUNCTION(jobjectArray, GetConstantPool, "(J" OBJECT ")" OBJECTS, jclass type) {
  ENTER;
  jint count, length;
  unsigned char *bytes;
  if (!TRY(GetConstantPool, type, &count, &length, &bytes)) return NULL;
  return TUPLE(LONGS(count), take_bytes(jni, jvmti, length, bytes));
}

FUNCTION(void, RetransformClasses, "(J" OBJECTS ")V", jobjectArray list) {
  ENTER;
  jint count;
  SCOPED jclass *classes = elements_of(jni, list, &count);
  if (classes != NULL) TRY(RetransformClasses, count, classes);
}

// The array holds each class, followed by its new class file.
FUNCTION(void, RedefineClasses, "(J" OBJECTS ")V", jobjectArray list) {
  ENTER;
  jint count, copied = 0;
  SCOPED jobject *pairs = elements_of(jni, list, &count);
  count /= 2;
  SCOPED jvmtiClassDefinition *definitions = pairs ? allocate(jni, count, sizeof *definitions) : 0;
  if (definitions == NULL) return;
  for (; copied < count; copied++) {
    jbyteArray file = pairs[2 * copied + 1];
    jint length = (*jni)->GetArrayLength(jni, file);
    unsigned char *bytes = allocate(jni, length, 1);
    if (bytes == NULL) break;
    (*jni)->GetByteArrayRegion(jni, file, 0, length, (jbyte *)bytes);
    definitions[copied] = (jvmtiClassDefinition){pairs[2 * copied], length, bytes};
  }
  if (copied == count) TRY(RedefineClasses, count, definitions);
  while (copied > 0) free((void *)definitions[--copied].class_bytes);
}

static jobjectArray take_names(JNIEnv *jni, jvmtiEnv *jvmti, char *names[3]) {
  return TUPLE(take_string(jni, jvmti, names[0]), take_string(jni, jvmti, names[1]),
               take_string(jni, jvmti, names[2]));
}

FUNCTION(jobjectArray, GetFieldName, "(J" OBJECT "J)" OBJECTS, jclass holder, jlong field) {
  ENTER;
  char *names[3];
  if (!TRY(GetFieldName, holder, (jfieldID)field, &names[0], &names[1], &names[2])) return NULL;
  return take_names(jni, jvmti, names);
}

// The reference to a method's class keeps it loaded during the call.
#define ON_METHOD(result, code, name) \
  FUNCTION(result, name, "(J" OBJECT "J)" code, jclass holder UNUSED, jlong method)

ON_METHOD(jobjectArray, OBJECTS, GetMethodName) {
  ENTER;
  char *names[3];
  if (!TRY(GetMethodName, (jmethodID)method, &names[0], &names[1], &names[2])) return NULL;
  return take_names(jni, jvmti, names);
}

ON_METHOD(jlongArray, "[J", GetMethodLocation) {
  ENTER;
  jlocation first, last;
  return TRY(GetMethodLocation, (jmethodID)method, &first, &last) ? LONGS(first, last) : NULL;
}

// Returns a bytecode index and a line for each entry; the line is the low half of its long.
ON_METHOD(jlongArray, "[J", GetLineNumberTable) {
  ENTER;
  jint count;
  jvmtiLineNumberEntry *table;
  _Static_assert(sizeof *table == 2 * sizeof(jlong), "an entry crosses as two longs");
  if (!TRY(GetLineNumberTable, (jmethodID)method, &count, &table)) return NULL;
  return take_longs(jni, jvmti, 2 * count, table);
}

ON_METHOD(jobjectArray, OBJECTS, GetLocalVariableTable) {
  ENTER;
  jint count;
  jvmtiLocalVariableEntry *table;
  if (!TRY(GetLocalVariableTable, (jmethodID)method, &count, &table)) return NULL;
  jobjectArray rows = new_objects(jni, count, NULL);
  for (jint index = 0; index < count; index++) {
    jvmtiLocalVariableEntry *entry = &table[index];
    char *names[] = {entry->name, entry->signature, entry->generic_signature};
    put(jni, rows, index,
        TUPLE(take_names(jni, jvmti, names),
              LONGS(entry->slot, entry->start_location, entry->length)));
  }
  release(jvmti, table);
  return rows;
}

// Without an object, the field is static.
#define READ(Type)                                                               \
  (object == NULL ? (*jni)->GetStatic##Type##Field(jni, holder, (jfieldID)field) \
                  : (*jni)->Get##Type##Field(jni, object, (jfieldID)field))

NATIVE(jobject, readReference, "(" OBJECT OBJECT "J)" OBJECT, jclass holder, jobject object,
       jlong field) {
  return READ(Object);
}

// Returns the contents of a jvalue, given the field's descriptor.
NATIVE(jlong, readPrimitive, "(" OBJECT OBJECT "JC)J", jclass holder, jobject object, jlong field,
       jchar kind) {
  switch (kind) {
    case 'Z':
      return READ(Boolean);
    case 'B':
      return READ(Byte);
    case 'C':
      return READ(Char);
    case 'S':
      return READ(Short);
    case 'I':
      return READ(Int);
    case 'F':
      return (jvalue){.f = READ(Float)}.i;
    case 'D':
      return (jvalue){.d = READ(Double)}.j;
    default:
      return READ(Long);
  }
}
