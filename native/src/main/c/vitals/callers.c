// Tells who calls System.gc() and who starts threads, which no log does, by hooks in tables of
// imports. Each ends in a jump, and so is in no stack. The class JvmLog documents the natives.
#include <pthread.h>
#include <stdatomic.h>

#include "hotspot/libjvm.h"
#include "imports.h"
#include "natives.h"
#include "vitals/lines.h"

#define COLLECTING "[call] System.gc()"
#define STARTING "[call] Thread.start()"

static void (*collect)(void);
static _Atomic bool watches_collections, watches_starts;

static void on_collect(void) {
  lines_add_with_stack(COLLECTING, sizeof COLLECTING - 1, CALLER);
  collect();
}

static int on_start(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                    void *argument) {
  lines_add_with_stack(STARTING, sizeof STARTING - 1, CALLER);
  return pthread_create(thread, attributes, run, argument);
}

static bool wants_collections(void) {
  return watches_collections;
}

static bool wants_starts(void) {
  return watches_starts;
}

static void watch_collections(STATIC_NATIVE, jboolean on) {
  collect = libjvm_symbol("JVM_GC");
  watches_collections = on;
  Import import = {"JVM_GC", collect, on_collect, NOT_IN_LIBJVM};
  if (collect != NULL) imports_redirect(&import, 1, wants_collections);
}

static void watch_starts(STATIC_NATIVE, jboolean on) {
  watches_starts = on;
  Import import = {"pthread_create", pthread_create, on_start, ONLY_IN_LIBJVM};
  if (imports_can_be_redirected(&import, 1)) imports_redirect(&import, 1, wants_starts);
}

static const JNINativeMethod callers_methods[] = {
    {"watchCollections", "(Z)V", watch_collections},
    {"watchStarts", "(Z)V", watch_starts},
};

BIND_NATIVES("dev/borescope/internal/agent/vitals/JvmLog", callers_methods);
