// The natives of ObjectSearch and Unfinished, which decide what objects an agent may be given.
#include <stdlib.h>

#include "jvmti/bridge.h"

// The bits of a tag, as in ObjectSearch. Above them, a frame's receiver has a number of its own.
enum { WANTED_CLASS = 1, WANTED_OBJECT = 2, FOUND = 4, FIRST_NUMBER = 8 };

// The words are whether the walk was cut short, then a tag and a method for each receiver.
typedef struct {
  jlong sought;
  bool follows_jvm_roots, failed;
  jlong *words;
  size_t length, capacity;
} Search;

static bool note_receiver(Search *search, jlong *tag, jmethodID method) {
  if (search->length + 2 > search->capacity) {
    jlong *words = realloc(search->words, 2 * search->capacity * sizeof *words);
    if (words == NULL) return false;
    search->words = words;
    search->capacity *= 2;
  }
  if (*tag < FIRST_NUMBER) *tag += FIRST_NUMBER * search->length;
  search->words[search->length++] = *tag;
  search->words[search->length++] = (jlong)method;
  return true;
}

static jint JNICALL on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info,
                                 jlong class_tag, jlong referrer_class_tag UNUSED,
                                 jlong size UNUSED, jlong *tag, jlong *referrer_tag UNUSED,
                                 jint length UNUSED, void *data) {
  Search *search = data;
  // One of these roots holds the whole class data archive, in use or not.
  if (kind == JVMTI_HEAP_REFERENCE_OTHER && !search->follows_jvm_roots) return 0;
  // The roots are always seen out, since any frame may be a constructor of what has been found.
  if (search->sought == 0 && kind < JVMTI_HEAP_REFERENCE_JNI_GLOBAL) {
    search->words[0] = true;
    return JVMTI_VISIT_ABORT;
  }
  bool wanted = (class_tag & WANTED_CLASS) || (*tag & WANTED_OBJECT);
  if (wanted && !(*tag & FOUND) && search->sought > 0) {
    *tag |= FOUND;
    search->sought--;
  }
  if ((*tag & FOUND) && kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL && info->stack_local.slot == 0) {
    search->failed = !note_receiver(search, tag, info->stack_local.method);
  }
  return search->failed ? JVMTI_VISIT_ABORT : JVMTI_VISIT_OBJECTS;
}

FUNCTION(jlongArray, searchHeap, "(JJZ)[J", jlong sought, jboolean follows_jvm_roots) {
  ENTER;
  Search search = {sought, follows_jvm_roots, .length = 1, .capacity = 64};
  search.words = allocate(jni, search.capacity, sizeof(jlong));
  if (search.words == NULL) return NULL;
  search.words[0] = false;
  jvmtiHeapCallbacks callbacks = {.heap_reference_callback = on_reference};
  if (TRY(FollowReferences, 0, NULL, NULL, &callbacks, &search) && search.failed) {
    throw_failure(jni, jvmti, "FollowReferences", JVMTI_ERROR_OUT_OF_MEMORY);
  }
  jlongArray words = new_longs(jni, search.length, search.words);
  free(search.words);
  return words;
}

NATIVE(jobject, classOf, "(" OBJECT ")" OBJECT, jobject object) {
  return (*jni)->GetObjectClass(jni, object);
}

// Zero if this JDK has no such field.
NATIVE(jlong, fieldId, "(" OBJECT STRING STRING ")J", jclass holder, jstring name, jstring type) {
  SCOPED char *name_text = text_of(jni, name);
  SCOPED char *type_text = name_text == NULL ? NULL : text_of(jni, type);
  if (type_text == NULL) return 0;
  jfieldID field = (*jni)->GetFieldID(jni, holder, name_text, type_text);
  (*jni)->ExceptionClear(jni);
  return (jlong)field;
}

NATIVE(jboolean, isFieldNull, "(" OBJECT "J)Z", jobject object, jlong field) {
  return (*jni)->GetObjectField(jni, object, (jfieldID)field) == NULL;
}

// The sought object's tag, as in Referrers. Its referrers are numbered from the first free tag.
#define SOUGHT 1

typedef struct {
  jlong kind, referrer_tag, index, thread_tag;
  jmethodID method;
} Referrer;

typedef struct {
  Referrer *rows;
  jint count, limit;
  jlong next_tag;
} Referrers;

static jint JNICALL on_referrer(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info,
                                jlong class_tag UNUSED, jlong referrer_class_tag UNUSED,
                                jlong size UNUSED, jlong *tag, jlong *referrer_tag,
                                jint length UNUSED, void *data) {
  Referrers *found = data;
  if (*tag != SOUGHT) return JVMTI_VISIT_OBJECTS;
  if (referrer_tag != NULL && *referrer_tag == 0) *referrer_tag = found->next_tag++;
  Referrer row = {kind, referrer_tag == NULL ? 0 : *referrer_tag, .index = -1};
  if (kind == JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT) {
    row.index = info->array.index;
  } else if (kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL) {
    const jvmtiHeapReferenceInfoStackLocal *local = &info->stack_local;
    row = (Referrer){kind, 0, local->slot, local->thread_tag, local->method};
  } else if (kind == JVMTI_HEAP_REFERENCE_JNI_LOCAL) {
    row = (Referrer){kind, 0, -1, info->jni_local.thread_tag, info->jni_local.method};
  }
  found->rows[found->count++] = row;
  return found->count == found->limit ? JVMTI_VISIT_ABORT : JVMTI_VISIT_OBJECTS;
}

// Returns the members of a Referrer for each reference to the sought object.
FUNCTION(jlongArray, findReferrers, "(JJI)[J", jlong first_free_tag, jint limit) {
  ENTER;
  SCOPED Referrer *rows = allocate(jni, limit, sizeof *rows);
  Referrers found = {rows, .limit = limit, .next_tag = first_free_tag};
  jvmtiHeapCallbacks callbacks = {.heap_reference_callback = on_referrer};
  if (rows == NULL ||
      !TRY(FollowReferences, JVMTI_HEAP_FILTER_UNTAGGED, NULL, NULL, &callbacks, &found)) {
    return NULL;
  }
  return new_longs(jni, found.count * (sizeof *rows / sizeof(jlong)), rows);
}
