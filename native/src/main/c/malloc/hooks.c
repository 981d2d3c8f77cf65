// What libraries call in place of the allocator. Each thread samples one byte in so many, and puts
// that block's stack in the ring. Unless it samples, a hook ends in a jump, and so is in no stack.
// The class MallocSampler documents the natives.
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "alloc/random.h"
#include "imports.h"
#include "linux.h"
#include "malloc/blocks.h"
#include "natives.h"
#include "sampler/sampler.h"
#include "walker/native_frames.h"

// Zero while nothing is sampled.
static _Atomic int64_t interval;
static _Atomic int64_t lost;

// The bytes to the thread's next sample, and the mean from which that distance was drawn.
static __thread int64_t distance, drawn_from;

static int64_t clamped(size_t size) {
  return size & INT64_MAX >> 1;
}

// After a storm, a long gap would hide all that a quiet thread leaks.
static bool is_gap_stale(int64_t mean) {
  return drawn_from > 4 * mean;
}

static bool is_due(size_t size) {
  return __builtin_expect((distance -= clamped(size)) < 0 || is_gap_stale(interval), false);
}

// In means. Nearly even gaps give far less noise than Poisson's, and still follow no rhythm.
#define LONGEST_GAP 1.5
static double random_gap(void) {
  return LONGEST_GAP - random_fraction();
}

// What is left of the gap in which a random byte lies, as a thread's first does.
static double random_rest_of_gap(void) {
  double gap;
  do gap = random_gap();
  while (gap < LONGEST_GAP * random_fraction());
  return gap * random_fraction();
}

// The bytes that a block stands for. One that no gap can hold is exact, and uses up no distance.
static int64_t pass(int64_t size, int64_t next) {
  if (drawn_from == 0 || is_gap_stale(next)) {
    drawn_from = next;
    distance = next * random_rest_of_gap() - size;
  }
  if (size > LONGEST_GAP * drawn_from) {
    distance += size;
    // A thread that makes only such blocks must still follow a growing interval.
    if (next > drawn_from) distance = drawn_from = 0;
    return size;
  }
  int64_t bytes = 0;
  for (; distance < 0; drawn_from = next) {
    bytes += drawn_from;
    distance += next * random_gap();
  }
  return bytes;
}

static void *follow(void *block, size_t size, bool is_mapping, Position caller) {
  int saved_errno = errno;
  int64_t next = interval, bytes = 0;
  if (next == 0) {
    distance = drawn_from = 0;
  } else {
    bytes = pass(clamped(size), next);
  }
  if (bytes > 0 && block != NULL && block != MAP_FAILED) {
    uint32_t token = blocks_add(block, size, (double)bytes / size, is_mapping);
    bool is_published = token != 0 && sampler_sample_caller(RECORD_MALLOC, token, caller);
    if (token != 0 && !is_published) blocks_forget(token);
    if (!is_published) lost += bytes;
  }
  errno = saved_errno;
  return block;
}

static void unfollow(void *block) {
  if (__builtin_expect(blocks_may_have(block), false)) blocks_free(block);
}

// A block that is followed at an address which is handed out again was freed where no hook saw it:
// by the C library, or through a pointer to the real function.
static void *fresh(void *block) {
  unfollow(block);
  return block;
}

IN_NO_STACK static void *fresh_malloc(size_t size) {
  return fresh(malloc(size));
}

IN_NO_STACK static void *fresh_calloc(size_t count, size_t size) {
  return fresh(calloc(count, size));
}

IN_NO_STACK static void *fresh_realloc(void *old, size_t size) {
  return fresh(realloc(old, size));
}

IN_NO_STACK static void *fresh_aligned(void *(*allocate)(size_t, size_t), size_t alignment,
                                       size_t size) {
  return fresh(allocate(alignment, size));
}

IN_NO_STACK static int fresh_posix_memalign(void **block, size_t alignment, size_t size) {
  int error = posix_memalign(block, alignment, size);
  if (error == 0) fresh(*block);
  return error;
}

static void *on_malloc(size_t size) {
  return is_due(size) ? follow(fresh_malloc(size), size, false, CALLER) : fresh_malloc(size);
}

static void *on_calloc(size_t count, size_t size) {
  return is_due(count * size) ? follow(fresh_calloc(count, size), count * size, false, CALLER)
                              : fresh_calloc(count, size);
}

static void *on_realloc(void *old, size_t size) {
  unfollow(old);
  return is_due(size) ? follow(fresh_realloc(old, size), size, false, CALLER)
                      : fresh_realloc(old, size);
}

static void *on_aligned_alloc(size_t alignment, size_t size) {
  return is_due(size) ? follow(fresh_aligned(aligned_alloc, alignment, size), size, false, CALLER)
                      : fresh_aligned(aligned_alloc, alignment, size);
}

static void *on_memalign(size_t alignment, size_t size) {
  return is_due(size) ? follow(fresh_aligned(memalign, alignment, size), size, false, CALLER)
                      : fresh_aligned(memalign, alignment, size);
}

static int on_posix_memalign(void **block, size_t alignment, size_t size) {
  if (!is_due(size)) return fresh_posix_memalign(block, alignment, size);
  int error = fresh_posix_memalign(block, alignment, size);
  follow(error == 0 ? *block : NULL, size, false, CALLER);
  return error;
}

static void on_free(void *block) {
  unfollow(block);
  free(block);
}

// Address space that is only reserved is no memory.
static void *on_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset) {
  if (flags & MAP_FIXED) blocks_unmap(at, size);
  return protection != PROT_NONE && is_due(size)
             ? follow(mmap(at, size, protection, flags, file, offset), size, true, CALLER)
             : mmap(at, size, protection, flags, file, offset);
}

static void *on_mremap(void *old, size_t old_size, size_t size, int flags, void *at) {
  blocks_unmap(old, old_size);
  return is_due(size) ? follow(mremap(old, old_size, size, flags, at), size, true, CALLER)
                      : mremap(old, old_size, size, flags, at);
}

static int on_munmap(void *at, size_t size) {
  blocks_unmap(at, size);
  return munmap(at, size);
}

static void redirect(void);

// A bare name is looked for on its caller's path, so that call must stay the JVM's.
static void *on_dlopen(const char *name, int flags) {
  if (name == NULL || strchr(name, '/') == NULL) return dlopen(name, flags);
  void *library = dlopen(name, flags);
  // A failure's message would be lost.
  if (library != NULL) redirect();
  return library;
}

// The JVM's own mappings are its heap, its metaspace and its code.
static const Import imports[] = {
    {"malloc", malloc, on_malloc, IN_EVERY_LIBRARY},
    {"calloc", calloc, on_calloc, IN_EVERY_LIBRARY},
    {"realloc", realloc, on_realloc, IN_EVERY_LIBRARY},
    {"aligned_alloc", aligned_alloc, on_aligned_alloc, IN_EVERY_LIBRARY},
    {"memalign", memalign, on_memalign, IN_EVERY_LIBRARY},
    {"posix_memalign", posix_memalign, on_posix_memalign, IN_EVERY_LIBRARY},
    {"free", free, on_free, IN_EVERY_LIBRARY},
    {"mmap", mmap, on_mmap, NOT_IN_LIBJVM},
    {"mmap64", mmap, on_mmap, NOT_IN_LIBJVM},
    {"mremap", mremap, on_mremap, NOT_IN_LIBJVM},
    {"munmap", munmap, on_munmap, NOT_IN_LIBJVM},
    {"dlopen", dlopen, on_dlopen, ONLY_IN_LIBJVM},
};

static bool is_sampling(void) {
  return interval != 0;
}

static void redirect(void) {
  imports_redirect(imports, LENGTH_OF(imports), is_sampling);
}

static jboolean is_possible(STATIC_NATIVE) {
  return imports_can_be_redirected(imports, LENGTH_OF(imports));
}

static void set_interval(STATIC_NATIVE, jlong bytes) {
  interval = bytes;
}

static void redirect_native(STATIC_NATIVE) {
  redirect();
}

static jlong held(STATIC_NATIVE, jint token) {
  return blocks_held(token);
}

static jlong count_of(STATIC_NATIVE, jint token) {
  return blocks_weight(token) + random_fraction();
}

static void forget(STATIC_NATIVE, jint token) {
  blocks_forget(token);
}

static void forget_all(STATIC_NATIVE) {
  blocks_forget_all();
}

static jlong take_lost_bytes(STATIC_NATIVE) {
  return atomic_exchange(&lost, 0);
}

static const JNINativeMethod malloc_methods[] = {
    {"isPossible", "()Z", is_possible},   {"setInterval", "(J)V", set_interval},
    {"redirect", "()V", redirect_native}, {"held", "(I)J", held},
    {"countOf", "(I)J", count_of},        {"forget", "(I)V", forget},
    {"forgetAll", "()V", forget_all},     {"takeLostBytes", "()J", take_lost_bytes},
};
BIND_NATIVES("dev/borescope/internal/agent/malloc/MallocSampler", malloc_methods);
