// Tells whether a frame is interpreted or compiled, which JVMTI does not, with the sampler's
// walker.
#include "guard.h"
#include "hotspot/code_cache.h"
#include "hotspot/layout.h"
#include "jvmti/bridge.h"
#include "jvmti/os_thread.h"
#include "walker/walker.h"

enum { UNKNOWN = -1, INTERPRETED, COMPILED };

static bool prepare_walker(JNIEnv *jni, jthread current) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static _Atomic bool ready;
  // Waiting for a thread that is preparing could wait for ever, since that one may be suspended.
  if (ready || !cpu_is_supported || pthread_mutex_trylock(&lock) != 0) return ready;
  // A resting thread's frames are whole, so the guard is only a second line of defence, and it can
  // be left out where -Xcheck:jni would object to it.
  if (layout_resolve(jni, current) == NULL && (vm_flag_is_on("CheckJNICalls") || guard_install())) {
    code_cache_init();
    ready = true;
  }
  pthread_mutex_unlock(&lock);
  return ready;
}

// The thread is suspended, or NULL for the current one.
NATIVE(jint, frameKind, "(" OBJECT "IJ)I", jthread thread, jint depth, jlong method) {
  jthread current = os_thread_current(jni);
  if (current == NULL || !prepare_walker(jni, current)) return UNKNOWN;
  uintptr_t java_thread = os_thread_address(jni, thread == NULL ? current : thread);
  SCOPED Frame *stack = allocate(jni, 1, sizeof(Stack));
  if (stack == NULL || java_thread == 0 || depth >= walk_resting_thread(java_thread, stack)) {
    return UNKNOWN;
  }
  // On the JDKs that the walker knows, an id points at its Method. JVMTI hides a few frames around
  // virtual threads, and there the two walks can disagree.
  if (stack[depth] >> FRAME_KIND_BITS != load_word(method)) return UNKNOWN;
  return stack[depth] % (1 << FRAME_KIND_BITS) == FRAME_INTERPRETED ? INTERPRETED : COMPILED;
}
