// The class Survivors documents the natives.
#include "alloc/sampled_objects.h"

#include <pthread.h>
#include <stdlib.h>

#include "alloc/collections.h"
#include "natives.h"

// As in Survivors.
enum { UNTESTED, LIVE, GONE };

typedef struct {
  jweak object;
  union {
    int64_t period;
    uint32_t next_free;
  };
} Entry;

// No JNI call is made under the lock, since a thread can be suspended in one.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// A token is an index plus one.
static Entry *entries;
static uint32_t used, capacity, first_free;

static uint32_t store(Entry entry) {
  pthread_mutex_lock(&lock);
  uint32_t token = first_free;
  if (token != 0) {
    first_free = entries[token - 1].next_free;
  } else {
    Entry *grown = used < capacity ? NULL : realloc(entries, (2 * used + 256) * sizeof *grown);
    if (grown != NULL) {
      entries = grown;
      capacity = 2 * used + 256;
    }
    if (used < capacity) token = ++used;
  }
  if (token != 0) entries[token - 1] = entry;
  pthread_mutex_unlock(&lock);
  return token;
}

uint32_t sampled_objects_follow(JNIEnv *jni, jobject object) {
  jweak reference = (*jni)->NewWeakGlobalRef(jni, object);
  if (reference == NULL) {
    (*jni)->ExceptionClear(jni);
    return 0;
  }
  uint32_t token = store((Entry){.object = reference, .period = collections_watch_period(jni)});
  if (token == 0) (*jni)->DeleteWeakGlobalRef(jni, reference);
  return token;
}

void sampled_objects_forget(JNIEnv *jni, uint32_t token) {
  pthread_mutex_lock(&lock);
  jweak reference = entries[token - 1].object;
  if (reference != NULL) {
    entries[token - 1] = (Entry){.next_free = first_free};
    first_free = token;
  }
  pthread_mutex_unlock(&lock);
  if (reference != NULL) (*jni)->DeleteWeakGlobalRef(jni, reference);
}

static jlong period(STATIC_NATIVE) {
  return collections_period();
}

static jlong last_tested_period(STATIC_NATIVE) {
  return collections_last_tested_period(jni);
}

static jint look_at(STATIC_NATIVE, jint token, jlong tested_period) {
  pthread_mutex_lock(&lock);
  Entry entry = entries[token - 1];
  pthread_mutex_unlock(&lock);
  if ((*jni)->IsSameObject(jni, entry.object, NULL)) return GONE;
  return entry.period <= tested_period ? LIVE : UNTESTED;
}

static jobject object_of(STATIC_NATIVE, jint token) {
  pthread_mutex_lock(&lock);
  jweak reference = entries[token - 1].object;
  pthread_mutex_unlock(&lock);
  return (*jni)->NewLocalRef(jni, reference);
}

static void forget(STATIC_NATIVE, jint token) {
  sampled_objects_forget(jni, token);
}

// A collection between two recordings goes unheard, so the last one's twin must not serve the next.
static void forget_all(STATIC_NATIVE) {
  collections_note_pause();
  pthread_mutex_lock(&lock);
  uint32_t last = used;
  pthread_mutex_unlock(&lock);
  for (uint32_t token = 1; token <= last; token++) sampled_objects_forget(jni, token);
}

static const JNINativeMethod survivors_methods[] = {
    {"period", "()J", period},        {"lastTestedPeriod", "()J", last_tested_period},
    {"lookAt", "(IJ)I", look_at},     {"forget", "(I)V", forget},
    {"forgetAll", "()V", forget_all}, {"objectOf", "(I)Ljava/lang/Object;", object_of},
};
BIND_NATIVES("dev/borescope/internal/agent/alloc/Survivors", survivors_methods);
