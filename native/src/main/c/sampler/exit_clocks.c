// The natives of the class ExitClocks.
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "linux.h"
#include "natives.h"

// The kernel gives out ids in turn, so a slot lasts while the machine starts this many threads.
#define SLOTS (1 << 15)

// A slot is (microseconds << TID_BITS | tid), so one store writes both. It wraps at 50 days of CPU.
#define TID_BITS 22

static _Atomic uint64_t slots[SLOTS];
static pthread_key_t key;
static bool has_key;

// The C library calls this after the thread has left the JVM.
static void leave_reading(void *value UNUSED) {
  uint64_t tid = syscall(SYS_gettid), micros = clock_nanos(CLOCK_THREAD_CPUTIME_ID) / 1000;
  atomic_store(&slots[tid % SLOTS], micros << TID_BITS | tid);
}

static void create_key(void) {
  has_key = pthread_key_create(&key, leave_reading) == 0;
}

static jboolean watch_current_thread(STATIC_NATIVE) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, create_key);
  // Any value but null makes the destructor run.
  return has_key && pthread_setspecific(key, slots) == 0;
}

static jlong cpu_nanos(STATIC_NATIVE, jint tid) {
  uint64_t slot = atomic_load(&slots[tid % SLOTS]);
  return (slot & ((1 << TID_BITS) - 1)) == (uint64_t)tid ? (slot >> TID_BITS) * 1000 : 0;
}

static const JNINativeMethod exit_clock_methods[] = {
    {"watchCurrentThread", "()Z", watch_current_thread},
    {"cpuNanos", "(I)J", cpu_nanos},
};
BIND_NATIVES("dev/borescope/internal/agent/cpu/ExitClocks", exit_clock_methods);
