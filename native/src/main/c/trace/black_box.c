// The natives of the class BoxMemory: the mapping that holds a trace's buffers.
#include "black_box.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "descriptor.h"
#include "guard.h"
#include "linux.h"
#include "natives.h"

#define CLOSE_ON_EXEC 1  // MFD_CLOEXEC, which older C libraries lack

// One recording runs at a time.
static char *_Atomic box;
static size_t box_length;
static Descriptor memory_file = {.number = -1};

// A probe that was descheduled may store to a box after its end, so addresses are never unmapped.
// Boxes take turns in two ranges: a range is used again only after a whole other recording.
static struct {
  char *start;
  size_t length;
} ranges[2];
static int turn;

static void *map_zeros(char *start, size_t length) {
  int flags = (start == NULL ? 0 : MAP_FIXED) | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  return mmap(start, length, PROT_READ | PROT_WRITE, flags, -1, 0);
}

static bool cut_loose(char *start) {
  return map_zeros(start, box_length) != MAP_FAILED;
}

// A range that is too small is abandoned. Lengths double, so all those add up to less than the
// last.
static void *map_in_next_range(int descriptor, size_t length) {
  int next = 1 - turn;
  if (ranges[next].length < length) {
    size_t rounded = 1;
    while (rounded < length) rounded *= 2;
    char *start = map_zeros(NULL, rounded);
    if (start == MAP_FAILED) return MAP_FAILED;
    ranges[next].start = start;
    ranges[next].length = rounded;
  }
  char *start = ranges[next].start;
  if (mmap(start, length, PROT_READ | PROT_WRITE, MAP_FIXED | MAP_SHARED, descriptor, 0) ==
      MAP_FAILED) {
    // The failure may have unmapped the range, and the addresses may be another's by the next time.
    ranges[next].length = 0;
    return MAP_FAILED;
  }
  turn = next;
  return start;
}

bool black_box_absorbs_fault(const void *address) {
  char *start = box;
  int error = errno;
  bool ours = start != NULL && (size_t)((const char *)address - start) < box_length;
  bool absorbed = ours && cut_loose(start);
  errno = error;
  return absorbed;
}

static jint create_memory_file(STATIC_NATIVE, jstring name) {
  const char *text = (*jni)->GetStringUTFChars(jni, name, NULL);
  if (text == NULL) return -1;
  int descriptor = syscall(SYS_memfd_create, text, CLOSE_ON_EXEC);
  if (descriptor < 0) throw_errno(jni);
  (*jni)->ReleaseStringUTFChars(jni, name, text);
  memory_file = descriptor_keep(descriptor);
  return descriptor;
}

// For a file system that cannot reserve. musl's posix_fallocate would not do this.
static int write_zeros(int descriptor, off_t from, off_t to) {
  static char zeros[1 << 16];
  while (from < to) {
    size_t left = to - from;
    ssize_t written = pwrite(descriptor, zeros, left < sizeof zeros ? left : sizeof zeros, from);
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) from += written;
  }
  return 0;
}

// A store to a page that has no disk block would fault once the disk is full.
static bool reserve(int descriptor, const jbyte *header, jsize count, jint length) {
  // The header replaces a plain recording's, which a write that appends would not.
  int flags = fcntl(descriptor, F_GETFL);
  fcntl(descriptor, F_SETFL, flags & ~O_APPEND);
  ssize_t written = pwrite(descriptor, header, count, 0);
  int error = written < 0 || fallocate(descriptor, 0, 0, length) != 0 ? errno : 0;
  if (error == EOPNOTSUPP || error == ENOSYS) error = write_zeros(descriptor, written, length);
  fcntl(descriptor, F_SETFL, flags);
  errno = error;
  return error == 0;
}

static jlong map(STATIC_NATIVE, jint descriptor, jbyteArray header, jint length) {
  jbyte bytes[256];
  jsize count = (*jni)->GetArrayLength(jni, header);
  (*jni)->GetByteArrayRegion(jni, header, 0, count, bytes);
  void *start = MAP_FAILED;
  if (reserve(descriptor, bytes, count, length)) start = map_in_next_range(descriptor, length);
  if (start == MAP_FAILED) {
    throw_errno(jni);
    return ftruncate(descriptor, 0);
  }
  box_length = length;
  box = start;
  return (jlong)start;
}

static jboolean install_guard(STATIC_NATIVE) {
  return guard_install();
}

static void release(STATIC_NATIVE) {
  if (box != NULL) cut_loose(box);
  box = NULL;
  descriptor_close(memory_file);
  memory_file = NO_DESCRIPTOR;
}

// In rising order, which memcpy does not promise, so that a block's two tickets show a reuse.
static jlong copy(STATIC_NATIVE, jlong address, jint words) {
  jlong *to = malloc(words * sizeof(jlong));
  _Atomic jlong *from = (_Atomic jlong *)address;
  for (jint at = 0; to != NULL && at < words; at++) {
    to[at] = atomic_load_explicit(from + at, memory_order_acquire);
  }
  return (jlong)to;
}

static void free_copy(STATIC_NATIVE, jlong address) {
  free((void *)address);
}

static const JNINativeMethod box_methods[] = {
    {"createMemoryFile", "(Ljava/lang/String;)I", create_memory_file},
    {"map", "(I[BI)J", map},
    {"installGuard", "()Z", install_guard},
    {"release", "()V", release},
    {"copy", "(JI)J", copy},
    {"free", "(J)V", free_copy},
};
BIND_NATIVES("dev/borescope/internal/agent/trace/BoxMemory", box_methods);
