#include "census/sites.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "hash.h"

#define MAX_SITES (1 << SITE_NUMBER_BITS)
#define BUCKETS (1 << 19)

// Untouched pages cost no memory.
static Site *_Atomic buckets[BUCKETS];
static Site *by_number[MAX_SITES];
static _Atomic jint count;
static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

static Site *new_site(jvmtiEnv *jvmti, JNIEnv *jni, jclass type, const jvmtiFrameInfo *frames,
                      jint depth) {
  Site *site = calloc(1, sizeof *site + depth * sizeof *frames);
  jobject *unnamed = calloc(1 + depth, sizeof *unnamed);
  if (site == NULL || unnamed == NULL) {
    free(site);
    free(unnamed);
    return NULL;
  }
  site->type = (*jni)->NewWeakGlobalRef(jni, type);
  site->unnamed = unnamed;
  site->depth = depth;
  memcpy(site->frames, frames, depth * sizeof *frames);
  unnamed[0] = (*jni)->NewGlobalRef(jni, type);
  for (jint index = 0; index < depth; index++) {
    jclass holder;
    if ((*jvmti)->GetMethodDeclaringClass(jvmti, frames[index].method, &holder) == 0) {
      unnamed[1 + index] = (*jni)->NewGlobalRef(jni, holder);
      (*jni)->DeleteLocalRef(jni, holder);
    }
  }
  return site;
}

static bool same_frames(const Site *site, const jvmtiFrameInfo *frames, jint depth) {
  return site->depth == depth && memcmp(site->frames, frames, depth * sizeof *frames) == 0;
}

Site *sites_find(jvmtiEnv *jvmti, JNIEnv *jni, jclass type, jint thread,
                 const jvmtiFrameInfo *frames, jint depth) {
  jint type_hash = 0;
  (*jvmti)->GetObjectHashCode(jvmti, type, &type_hash);
  uint64_t hash = hash_mix(type_hash, thread);
  for (jint index = 0; index < depth; index++) {
    hash =
        hash_mix(hash, (uintptr_t)frames[index].method + ((uint64_t)frames[index].location << 48));
  }
  Site *_Atomic *bucket = &buckets[(hash >> 32) % BUCKETS];
  for (Site *site = atomic_load(bucket); site != NULL; site = site->next_in_bucket) {
    if (site->hash == (jlong)hash && site->thread == thread && same_frames(site, frames, depth) &&
        (*jni)->IsSameObject(jni, site->type, type)) {
      return site;
    }
  }
  // Two threads may add the same site, and Java then adds their counts. Made outside the lock,
  // since a thread can be suspended in any JNI call.
  Site *site = count < MAX_SITES ? new_site(jvmti, jni, type, frames, depth) : NULL;
  if (site == NULL) return NULL;
  site->hash = hash;
  site->thread = thread;
  pthread_mutex_lock(&adding);
  bool fits = count < MAX_SITES;
  if (fits) {
    site->number = count;
    by_number[count] = site;
    count++;
    site->next_in_bucket = *bucket;
    atomic_store(bucket, site);
  }
  pthread_mutex_unlock(&adding);
  if (fits) return site;
  sites_release_classes(jni, site);
  free(site);
  return NULL;
}

jint sites_count(void) {
  return count;
}

Site *sites_numbered(jint number) {
  return by_number[number];
}

void sites_release_classes(JNIEnv *jni, Site *site) {
  for (jint index = 0; index <= site->depth; index++) {
    if (site->unnamed[index] != NULL) (*jni)->DeleteGlobalRef(jni, site->unnamed[index]);
  }
  free(site->unnamed);
  site->unnamed = NULL;
}
