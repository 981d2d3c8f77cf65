#include "census/followed.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define STRIPES 64
#define MIN_CAPACITY 4096

typedef struct {
  _Alignas(64) pthread_mutex_t lock;
  Followed *entries;
  size_t count, capacity;
  unsigned swept_after;
} Stripe;

static Stripe stripes[STRIPES] = {[0 ... STRIPES - 1] = {.lock = PTHREAD_MUTEX_INITIALIZER}};
static _Atomic unsigned collections, threads_seen;
static __thread Stripe *own_stripe;

void followed_note_collection(void) {
  collections++;
}

unsigned followed_collections(void) {
  return collections;
}

static void sweep(JNIEnv *jni, Stripe *stripe) {
  stripe->swept_after = collections;
  size_t kept = 0;
  for (size_t index = 0; index < stripe->count; index++) {
    Followed entry = stripe->entries[index];
    if ((*jni)->IsSameObject(jni, entry.object, NULL)) {
      (*jni)->DeleteWeakGlobalRef(jni, entry.object);
    } else {
      stripe->entries[kept++] = entry;
    }
  }
  stripe->count = kept;
}

// Leaving half free keeps the sweeps' cost at a constant for each object.
static bool make_room(JNIEnv *jni, Stripe *stripe) {
  if (stripe->swept_after != collections) sweep(jni, stripe);
  size_t capacity = MIN_CAPACITY + 2 * stripe->count;
  Followed *entries = realloc(stripe->entries, capacity * sizeof *entries);
  if (entries != NULL) {
    stripe->entries = entries;
    stripe->capacity = capacity;
  }
  return stripe->count < stripe->capacity;
}

bool followed_add(JNIEnv *jni, jobject object, jint site, jint epoch) {
  jweak reference = (*jni)->NewWeakGlobalRef(jni, object);
  if (reference == NULL) {
    (*jni)->ExceptionClear(jni);
    return false;
  }
  if (own_stripe == NULL) own_stripe = &stripes[threads_seen++ % STRIPES];
  Stripe *stripe = own_stripe;
  pthread_mutex_lock(&stripe->lock);
  bool fits = stripe->count < stripe->capacity || make_room(jni, stripe);
  if (fits) stripe->entries[stripe->count++] = (Followed){reference, site, epoch};
  pthread_mutex_unlock(&stripe->lock);
  if (!fits) (*jni)->DeleteWeakGlobalRef(jni, reference);
  return fits;
}

void followed_visit(JNIEnv *jni, void (*visit)(JNIEnv *, const Followed *, void *), void *data) {
  for (Stripe *stripe = stripes; stripe < stripes + STRIPES; stripe++) {
    pthread_mutex_lock(&stripe->lock);
    if (stripe->swept_after != collections) sweep(jni, stripe);
    for (size_t index = 0; index < stripe->count; index++)
      visit(jni, &stripe->entries[index], data);
    pthread_mutex_unlock(&stripe->lock);
  }
}
