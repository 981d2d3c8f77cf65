// Tells whether a frame is interpreted or compiled, which JVMTI does not, with the sampler's
// walker.
#include "guard.h"
#include "hotspot/thread_address.h"
#include "jvmti/bridge.h"
#include "jvmti/os_thread.h"
#include "walker/preparation.h"
#include "walker/walker.h"

enum { UNKNOWN = -1, INTERPRETED, COMPILED };

// The thread is suspended, or NULL for the current one.
NATIVE(jint, frameKind, "(" OBJECT "IJ)I", jthread thread, jint depth, jlong method) {
  jthread current = os_thread_current(jni);
  if (current == NULL || walker_prepare(jni, current) != NULL) return UNKNOWN;
  uintptr_t java_thread = thread_address(jni, thread == NULL ? current : thread);
  SCOPED Frame *stack = allocate(jni, 1, sizeof(Stack));
  if (stack == NULL || java_thread == 0 || depth >= walk_resting_thread(java_thread, stack)) {
    return UNKNOWN;
  }
  // On the JDKs that the walker knows, an id points at its Method. JVMTI hides a few frames around
  // virtual threads, and there the two walks can disagree.
  if (stack[depth] >> FRAME_KIND_BITS != load_word(method)) return UNKNOWN;
  return stack[depth] % (1 << FRAME_KIND_BITS) == FRAME_INTERPRETED ? INTERPRETED : COMPILED;
}
