// The natives of the class CpuTimers.
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "linux.h"
#include "natives.h"
#include "sampler/sampler.h"

static struct timespec to_timespec(int64_t nanos) {
  return (struct timespec){nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND};
}

// The system calls are made directly, since the C libraries differ in what a timer_t is.
static void stop_timer(STATIC_NATIVE, jint timer) {
  syscall(SYS_timer_delete, timer);
}

static jint start_timer(STATIC_NATIVE, jint tid, jlong first, jlong interval) {
  // The kernel's struct sigevent, whose thread id the C libraries name differently.
  struct {
    uint64_t value;
    int signal, notify, tid;
    char unused[44];
  } event = {TIMER_MARK << 32 | (uint32_t)tid, sampler_signal, SIGEV_THREAD_ID, tid, {0}};
  int timer;
  if (syscall(SYS_timer_create, thread_cpu_clock(tid), &event, &timer) != 0) return -1;
  struct itimerspec times = {.it_interval = to_timespec(interval), .it_value = to_timespec(first)};
  if (syscall(SYS_timer_settime, timer, TIMER_ABSTIME, &times, NULL) == 0) return timer;
  syscall(SYS_timer_delete, timer);
  return -1;
}

static const JNINativeMethod timer_methods[] = {
    {"start", "(IJJ)I", start_timer},
    {"stop", "(I)V", stop_timer},
};
BIND_NATIVES("dev/borescope/internal/agent/cpu/CpuTimers", timer_methods);
