// The census's sites: one for each class, thread and run of innermost frames. None is ever freed.
#pragma once

#include <jvmti.h>
#include <stdatomic.h>

#define SITE_NUMBER_BITS 22

typedef struct Site {
  struct Site *next_in_bucket;
  jlong hash;
  jweak type;
  _Atomic jlong objects, bytes;
  // The site's class and its frames' classes, which must stay loaded until Java has named them.
  jobject *unnamed;
  jint number, thread, depth;
  jvmtiFrameInfo frames[];
} Site;

// Returns NULL if there is no room for another site. It takes a lock only to add one.
Site *sites_find(jvmtiEnv *jvmti, JNIEnv *jni, jclass type, jint thread,
                 const jvmtiFrameInfo *frames, jint depth);

// Sites are numbered from zero.
jint sites_count(void);
Site *sites_numbered(jint number);

void sites_release_classes(JNIEnv *jni, Site *site);
