#include "sampler/jvmti_stack.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "hash.h"
#include "jvmti/bridge.h"
#include "sampler/ring.h"
#include "walker/method_names.h"

#define LINE_MASK ((1 << FRAME_LINE_BITS) - 1)
#define SLOTS (1 << 15)

// The keys whose names are in the ring, and (a location's hash | its line). Both may forget.
static _Atomic uint64_t named[SLOTS], lines[SLOTS];

// From "Lcom/shop/Cart;" to the name that the JVM uses, where '+' marks a hidden class.
static const char *strip_signature(char *signature) {
  signature[strlen(signature) - 1] = '\0';
  char *dot = strchr(signature, '.');
  if (dot != NULL) *dot = '+';
  return signature + 1;
}

// The method is on the caller's stack, so its class stays loaded.
static Outcome publish_names(jvmtiEnv *jvmti, JNIEnv *jni, jmethodID method, uint64_t key) {
  jclass holder;
  if ((*jvmti)->GetMethodDeclaringClass(jvmti, method, &holder)) return WALK_BAD_FRAME;
  char *signature = NULL, *name = NULL, *descriptor = NULL, *file = NULL;
  Outcome outcome = WALK_BAD_FRAME;
  (*jvmti)->GetSourceFileName(jvmti, holder, &file);
  if (!(*jvmti)->GetClassSignature(jvmti, holder, &signature, NULL) &&
      !(*jvmti)->GetMethodName(jvmti, method, &name, &descriptor, NULL)) {
    const char *texts[] = {strip_signature(signature), name, descriptor, file ? file : ""};
    uint32_t words = 1 + ring_text_words(texts, LENGTH_OF(texts));
    uint64_t start;
    outcome = ring_reserve(RECORD_METHOD, words, &start) ? WALK_COMPLETE : WALK_BUFFER_FULL;
    if (outcome == WALK_COMPLETE) {
      ring_put(start, key);
      ring_put_texts(start + 1, texts, LENGTH_OF(texts));
      ring_commit(start, RECORD_METHOD, words);
      named[key % SLOTS] = key;
    }
  }
  char *all[] = {signature, name, descriptor, file};
  for (size_t index = 0; index < LENGTH_OF(all); index++) release(jvmti, all[index]);
  (*jni)->DeleteLocalRef(jni, holder);
  return outcome;
}

static uint16_t find_line(jvmtiEnv *jvmti, jvmtiFrameInfo frame) {
  jint count;
  jvmtiLineNumberEntry *table, nearest = {.start_location = -1};
  if ((*jvmti)->GetLineNumberTable(jvmti, frame.method, &count, &table)) return 0;
  for (jint index = 0; index < count; index++) {
    jlocation start = table[index].start_location;
    if (start <= frame.location && start >= nearest.start_location) nearest = table[index];
  }
  release(jvmti, table);
  return nearest.line_number;
}

static uint16_t line_of(jvmtiEnv *jvmti, jvmtiFrameInfo frame, uint64_t key) {
  uint64_t hash = hash_mix(key, frame.location);
  _Atomic uint64_t *slot = &lines[(hash >> FRAME_LINE_BITS) % SLOTS];
  uint64_t known = *slot;
  if ((known ^ hash) > LINE_MASK) *slot = known = (hash & ~LINE_MASK) | find_line(jvmti, frame);
  return known;
}

int jvmti_stack_take(jvmtiEnv *jvmti, JNIEnv *jni, Stack stack) {
  SCOPED jvmtiFrameInfo *frames = malloc((MAX_FRAMES + 1) * sizeof *frames);
  jint found = 0, count = 0;
  Outcome outcome = WALK_COMPLETE;
  if (frames == NULL || (*jvmti)->GetStackTrace(jvmti, NULL, 0, MAX_FRAMES + 1, frames, &found)) {
    outcome = WALK_BAD_FRAME;
  }
  for (; outcome == WALK_COMPLETE && count < found; count++) {
    jvmtiFrameInfo frame = frames[count];
    uint64_t key = method_names_key(hash_mix(0, (uintptr_t)frame.method));
    if (count == MAX_FRAMES) {
      outcome = WALK_TOO_DEEP;
    } else if (named[key % SLOTS] != key) {
      outcome = publish_names(jvmti, jni, frame.method, key);
    }
    if (outcome != WALK_COMPLETE) break;
    stack[count] = frame.location < 0
                       ? frame_of(FRAME_NATIVE_METHOD, key << FRAME_LINE_BITS)
                       : frame_of(FRAME_JAVA, key << FRAME_LINE_BITS | line_of(jvmti, frame, key));
  }
  if (outcome != WALK_COMPLETE) stack[count++] = frame_of(FRAME_BROKEN, outcome);
  return count;
}
