#include "constant_pools.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "hash.h"
#include "jvmti/bridge.h"

// The tags of a constant pool's entries.
enum { UTF8 = 1, LONG = 5, DOUBLE = 6, TEXT = 8 };

// An entry's length with its tag, by tag. That of a UTF8 is without its text.
static const uint8_t entry_lengths[] = {0, 3, 0, 5, 5, 9, 9, 3, 3, 5, 5,
                                        5, 5, 0, 0, 4, 3, 5, 5, 3, 3};

// Ours, and those of the JDK that probes and resting threads call.
static const char *const wanted_prefixes[] = {
    "Ldev/borescope/",
    "Ljava/io/FileOutputStream;",
    "Ljava/lang/Class;",
    "Ljava/lang/Enum;",
    "Ljava/lang/Integer;",
    "Ljava/lang/Long;",
    "Ljava/lang/Math;",
    "Ljava/lang/Object;",
    "Ljava/lang/ref/",
    "Ljava/lang/Runtime;",
    "Ljava/lang/String;",
    "Ljava/lang/Thread;",
    "Ljava/util/ArrayList;",
    "Ljava/util/Arrays;",
    "Ljava/util/Objects;",
    "Ljava/util/concurrent/atomic/",
    "Ljava/util/concurrent/ConcurrentLinkedQueue;",
    "Ljava/util/concurrent/locks/LockSupport;",
    "Ljava/util/zip/CRC32",
    "Ljdk/internal/misc/Unsafe;",
};

// What is known of a type, by the hash of its signature. It is done once its strings are interned,
// or for an array once its class is made.
typedef struct {
  _Atomic uint64_t hash;
  _Atomic bool is_claimed;
} Type;

static Type types[4096];

static uint64_t hash_of(const char *element, size_t length, int dimensions) {
  uint64_t hash = hash_mix(0, dimensions);
  for (size_t index = 0; index < length; index++) hash = hash_mix(hash, element[index]);
  return hash | 1;
}

// NULL if it is neither there nor added.
static Type *type_of(uint64_t hash, bool adds) {
  for (size_t step = 0; step < LENGTH_OF(types); step++) {
    Type *type = &types[((hash >> 32) + step) % LENGTH_OF(types)];
    uint64_t found = type->hash;
    if (found == 0 && !adds) break;
    if (found == 0 && atomic_compare_exchange_strong(&type->hash, &found, hash)) return type;
    if (found == hash) return type;
  }
  return NULL;
}

static bool claim(Type *type) {
  return type != NULL && !atomic_exchange(&type->is_claimed, true);
}

static bool is_wanted(const char *signature) {
  for (size_t index = 0; index < LENGTH_OF(wanted_prefixes); index++) {
    const char *prefix = wanted_prefixes[index];
    if (strncmp(signature, prefix, strlen(prefix)) == 0) return true;
  }
  return false;
}

// Adds the array types in a class's name or a descriptor.
static void note_arrays(const char *text, size_t length) {
  const char *end = text + length;
  for (const char *at = text; (at = memchr(at, '[', end - at)) != NULL;) {
    int dimensions = 0;
    for (; at < end && *at == '['; at++) dimensions++;
    const char *last = at < end && *at == 'L' ? memchr(at, ';', end - at) : NULL;
    for (; last != NULL && dimensions > 0; dimensions--) {
      type_of(hash_of(at, last + 1 - at, dimensions), true);
    }
  }
}

static int short_at(const unsigned char *bytes) {
  return bytes[0] << 8 | bytes[1];
}

static void intern(JNIEnv *jni, const unsigned char *entry, jobjectArray kept, jint slot) {
  SCOPED char *text = strndup((const char *)entry + entry_lengths[UTF8], short_at(entry + 1));
  if (text == NULL || (*jni)->PushLocalFrame(jni, 3) != JNI_OK) return;
  jstring made = (*jni)->NewStringUTF(jni, text);
  if (made != NULL) {
    jmethodID method =
        (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, made), "intern", "()" STRING);
    jobject interned = method == NULL ? NULL : (*jni)->CallObjectMethod(jni, made, method);
    if (!(*jni)->ExceptionCheck(jni)) (*jni)->SetObjectArrayElement(jni, kept, slot, interned);
  }
  (*jni)->PopLocalFrame(jni, NULL);
}

static void read_pool(JNIEnv *jni, jint count, const unsigned char *bytes) {
  SCOPED const unsigned char **entries = calloc(count, sizeof *entries);
  if (entries == NULL) return;
  jint texts = 0;
  for (jint index = 1; index < count; index++) {
    int tag = *bytes;
    if (tag >= (int)LENGTH_OF(entry_lengths) || entry_lengths[tag] == 0) return;
    entries[index] = bytes;
    texts += tag == TEXT;
    if (tag == UTF8) note_arrays((const char *)bytes + entry_lengths[UTF8], short_at(bytes + 1));
    bytes += entry_lengths[tag] + (tag == UTF8 ? short_at(bytes + 1) : 0);
    index += tag == LONG || tag == DOUBLE;
  }
  // One global reference keeps all of a class's strings.
  jobjectArray kept =
      texts == 0 ? NULL : (*jni)->NewObjectArray(jni, texts, find_object_class(jni), NULL);
  if (kept == NULL) return;
  (*jni)->NewGlobalRef(jni, kept);
  for (jint index = 1; index < count && !(*jni)->ExceptionCheck(jni); index++) {
    int text = entries[index] != NULL && *entries[index] == TEXT ? short_at(entries[index] + 1) : 0;
    if (text < count && entries[text] != NULL && *entries[text] == UTF8) {
      intern(jni, entries[text], kept, --texts);
    }
  }
  (*jni)->DeleteLocalRef(jni, kept);
}

static void intern_strings(jvmtiEnv *jvmti, JNIEnv *jni, jclass class, const char *signature) {
  Type *type =
      is_wanted(signature) ? type_of(hash_of(signature, strlen(signature), 0), true) : NULL;
  jint count, length;
  unsigned char *bytes;
  if (!claim(type) || (*jvmti)->GetConstantPool(jvmti, class, &count, &length, &bytes)) return;
  read_pool(jni, count, bytes);
  release(jvmti, bytes);
  if ((*jni)->ExceptionCheck(jni)) type->is_claimed = false;
}

// JNI's own way to make an array would initialise the class of its elements.
static void make_arrays(jvmtiEnv *jvmti UNUSED, JNIEnv *jni, jclass class, const char *signature) {
  size_t length = strlen(signature);
  Type *first = type_of(hash_of(signature, length, 1), false);
  int dimensions = 0;
  bool is_due = false;
  for (Type *type = first; type != NULL;
       type = type_of(hash_of(signature, length, ++dimensions + 1), false)) {
    is_due |= claim(type);
  }
  if (!is_due) return;
  if ((*jni)->PushLocalFrame(jni, dimensions + 1) == JNI_OK) {
    jmethodID array_type = (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, class), "arrayType",
                                               "()Ljava/lang/Class;");
    for (; dimensions > 0 && !(*jni)->ExceptionCheck(jni); dimensions--) {
      class = (*jni)->CallObjectMethod(jni, class, array_type);
    }
    (*jni)->PopLocalFrame(jni, NULL);
  }
  if ((*jni)->ExceptionCheck(jni)) first->is_claimed = false;
}

typedef void ClassVisitor(jvmtiEnv *, JNIEnv *, jclass, const char *signature);

static void visit(jvmtiEnv *jvmti, JNIEnv *jni, jint count, jclass *classes,
                  ClassVisitor *visitor) {
  for (jint index = 0; index < count && !(*jni)->ExceptionCheck(jni); index++) {
    char *signature;
    if ((*jvmti)->GetClassSignature(jvmti, classes[index], &signature, NULL)) continue;
    visitor(jvmti, jni, classes[index], signature);
    release(jvmti, signature);
  }
}

void constant_pools_prepare(jvmtiEnv *jvmti, JNIEnv *jni, jobject own_loader) {
  jvmtiCapabilities needed = {.can_get_constant_pool = 1};
  jint count;
  jclass *classes;
  if ((*jvmti)->AddCapabilities(jvmti, &needed) ||
      (*jvmti)->GetClassLoaderClasses(jvmti, own_loader, &count, &classes)) {
    return;
  }
  expect_references(jni, count);
  visit(jvmti, jni, count, classes, intern_strings);
  visit(jvmti, jni, count, classes, make_arrays);
  (*jni)->ExceptionClear(jni);
  release(jvmti, classes);
}
