// The class JvmLog documents the natives.
#include "vitals/lines.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "linux.h"
#include "natives.h"

#define MAX_LINE_BYTES 1000
#define STACKS_PER_SECOND 200

// Its holder never waits for the JVM, so a thread may take it in a safepoint.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
// Only the pages that a backlog has reached take memory.
static char queue[1 << 20];
static size_t used;
static _Atomic jlong dropped;
static _Atomic bool takes_stacks;

// A line is queued as its time, its stack's token or zero, and its text.
static void add(uint32_t token, const char *text, size_t length) {
  char head[40];
  size_t head_length =
      snprintf(head, sizeof head, "%lld %u ", (long long)clock_nanos(CLOCK_MONOTONIC), token);
  if (length > MAX_LINE_BYTES) length = MAX_LINE_BYTES;
  pthread_mutex_lock(&lock);
  if (used + head_length + length < sizeof queue) {
    memcpy(queue + used, head, head_length);
    memcpy(queue + used + head_length, text, length);
    used += head_length + length;
    queue[used++] = '\n';
  } else {
    dropped++;
  }
  pthread_mutex_unlock(&lock);
}

void lines_add(const char *text, size_t length) {
  add(0, text, length);
}

static bool may_take_stack(void) {
  static _Atomic int64_t second, taken;
  int64_t now = clock_nanos(CLOCK_MONOTONIC) / NANOS_PER_SECOND;
  if (atomic_exchange(&second, now) != now) taken = 0;
  return takes_stacks && ++taken <= STACKS_PER_SECOND;
}

void lines_add_with_stack(const char *text, size_t length, Position caller) {
  static _Atomic uint32_t tokens;
  int saved_errno = errno;
  uint32_t token = may_take_stack() ? tokens++ % INT32_MAX + 1 : 0;
  add(token != 0 && sampler_sample_caller(RECORD_CALLER, token, caller) ? token : 0, text, length);
  errno = saved_errno;
}

static void reset(STATIC_NATIVE, jboolean with_stacks) {
  pthread_mutex_lock(&lock);
  used = 0;
  pthread_mutex_unlock(&lock);
  dropped = 0;
  takes_stacks = with_stacks;
}

// Writers only append, so the start can be copied without the lock, which JNI must not be under.
static jint take(STATIC_NATIVE, jbyteArray into) {
  size_t length = (*jni)->GetArrayLength(jni, into);
  pthread_mutex_lock(&lock);
  if (used < length) length = used;
  pthread_mutex_unlock(&lock);
  while (length > 0 && queue[length - 1] != '\n') length--;
  (*jni)->SetByteArrayRegion(jni, into, 0, length, (const jbyte *)queue);
  pthread_mutex_lock(&lock);
  used -= length;
  memmove(queue, queue + length, used);
  pthread_mutex_unlock(&lock);
  return length;
}

static jlong take_dropped(STATIC_NATIVE) {
  return atomic_exchange(&dropped, 0);
}

static const JNINativeMethod lines_methods[] = {
    {"reset", "(Z)V", reset},
    {"take", "([B)I", take},
    {"takeDropped", "()J", take_dropped},
};

BIND_NATIVES("dev/borescope/internal/agent/vitals/JvmLog", lines_methods);
