// Walks the current thread's stack from inside a signal handler. It takes no lock, allocates
// nothing and writes nothing of the JVM's. The class RawSamples reads what it produces.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MAX_FRAMES 2048

// The codes of the Java enum FrameKind.
typedef enum {
  FRAME_INTERPRETED = 0,
  FRAME_C1 = 1,
  FRAME_C2 = 2,
  FRAME_INLINED = 3,
  FRAME_NATIVE_METHOD = 4,
  FRAME_JAVA = 5,  // From JVMTI, which does not say how a method runs.
  FRAME_STUB = 6,
  FRAME_NATIVE = 7,
  FRAME_BROKEN = 8,
} FrameKind;

// RawSamples has a phrase for each but the first.
typedef enum {
  WALK_COMPLETE,
  WALK_TOO_DEEP,
  WALK_FRAMES_IN_HEAP,
  WALK_BUFFER_FULL,
  WALK_SAMPLER_BUSY,
  WALK_UPCALL,
  WALK_BAD_FRAME,
  WALK_LOST_IN_JAVA,
  WALK_LOST_IN_STUB,
  WALK_LOST_IN_NATIVE,
} Outcome;

// A stub's frame with one of these for its address is a remark. RawSamples has a name for each.
typedef enum { REMARK_NATIVE_MISSING = 1, REMARK_INLINED_MISSING, REMARK_ESTIMATED } Remark;

// A frame is one word. Below the kind's four bits it holds a method's key (44) and line (16), the
// address of a stub or native code, or an Outcome.
typedef uint64_t Frame;

#define FRAME_KIND_BITS 4
#define FRAME_LINE_BITS 16

static inline Frame frame_of(FrameKind kind, uint64_t detail) {
  return detail << FRAME_KIND_BITS | kind;
}

static inline FrameKind kind_of_frame(Frame frame) {
  return frame & ((1 << FRAME_KIND_BITS) - 1);
}

// A stack needs room for its frames and a broken mark.
typedef Frame Stack[MAX_FRAMES + 1];

#define MAX_NAME_CHARS 256
#define MAX_PIN_BYTES 512

// The virtual thread that a stack belongs to. The texts are modified UTF-8.
typedef struct {
  int64_t java_id;  // Zero if the stack is a platform thread's, and then the rest means nothing.
  char name[3 * MAX_NAME_CHARS + 1];
  char pin[MAX_PIN_BYTES];  // If it waits on its carrier, the class and method that pin it.
} VirtualThread;

// Fills the stack, innermost frame first, and returns its length. If the walk did not reach the
// thread's root, the last frame says why. A virtual thread's stack has none of its carrier's
// frames. The first so many frames are filled already.
int walk_stack(const void *context, int filled, Stack stack, VirtualThread *owner);

// The same for a JavaThread that is suspended or is the caller, as far as its frames can be found.
// Each frame holds the address of its Method, and nothing goes to the ring.
int walk_resting_thread(uintptr_t thread, Stack stack);

// Walks a JavaThread that is outside Java code, from the last Java frame that it left. Zero means
// the calling thread. Returns -1 if the thread is in Java. If it is another thread and has moved
// meanwhile, the result is garbage.
int walk_from_outside(uintptr_t thread, Stack stack, VirtualThread *owner);

// Walks a VirtualThread. Returns -1 if it is mounted. If it has run or moved meanwhile, the result
// is garbage.
int walk_unmounted(uintptr_t virtual_thread, Stack stack);

// A hash of where the calling thread, now outside Java, is in its innermost physical frames. Equal
// hashes mean that at least so many Java frames are equal, until a collection unloads classes
// and their memory is used again. Zero if the frames cannot be read.
uint64_t walk_fingerprint(int depth);

// Whether the calling thread's last Java frames lead to its root. It tests the layout.
bool walker_passes_self_check(Stack scratch);
