// The CPU timers and their signal handler. The class NativeSampler documents the natives.
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guard.h"
#include "hotspot/code_cache.h"
#include "hotspot/layout.h"
#include "linux.h"
#include "natives.h"
#include "sampler/ring.h"
#include "walker/walker.h"

// A timer's value is this in its upper half and the thread's id in its lower.
#define TIMER_MARK 0x426F7265ULL

// A handler can be preempted, so more than one per CPU may be in use. Unused ones cost no memory.
#define SCRATCH_STACKS 256

static int timer_signal;
static _Atomic int64_t handler_nanos;

// Not on the signal's stack, which is the thread's own and may be nearly full.
static Stack scratch[SCRATCH_STACKS];
static atomic_flag scratch_taken[SCRATCH_STACKS];

// The record is the time, (weight << 32 | thread), then the frames.
static bool publish(int64_t time, uint64_t weight_and_thread, const Frame *frames, int count) {
  uint64_t start;
  if (!ring_reserve(2 + count, &start)) return false;
  ring_put(start, time);
  ring_put(start + 1, weight_and_thread);
  for (int index = 0; index < count; index++) ring_put(start + 2 + index, frames[index]);
  ring_commit(start, RECORD_SAMPLE, 2 + count);
  return true;
}

static void take_sample(int64_t time, uint64_t weight_and_thread, const void *context) {
  Outcome failure = WALK_SAMPLER_BUSY;
  for (int index = 0; index < SCRATCH_STACKS; index++) {
    if (atomic_flag_test_and_set(&scratch_taken[index])) continue;
    int count = walk_stack(context, scratch[index]);
    bool published = publish(time, weight_and_thread, scratch[index], count);
    atomic_flag_clear(&scratch_taken[index]);
    if (published) return;
    failure = WALK_BUFFER_FULL;
    break;
  }
  // If even this fails, the thread's clock still shows the time, and it is reported as missed.
  Frame mark = frame_of(FRAME_BROKEN, failure);
  publish(time, weight_and_thread, &mark, 1);
}

static void on_timer(int signal UNUSED, siginfo_t *info, void *context) {
  uint64_t value = (uintptr_t)info->si_value.sival_ptr;
  if (info->si_code != SI_TIMER || value >> 32 != TIMER_MARK) return;
  int saved_errno = errno;
  int64_t cpu_before = clock_nanos(CLOCK_THREAD_CPUTIME_ID), time = clock_nanos(CLOCK_MONOTONIC);
  take_sample(time, (1 + (uint64_t)info->si_overrun) << 32 | (uint32_t)value, context);
  atomic_fetch_add(&handler_nanos, clock_nanos(CLOCK_THREAD_CPUTIME_ID) - cpu_before);
  errno = saved_errno;
}

// Other profilers take SIGPROF and SIGVTALRM without asking, so those come last. The handler is
// never removed, since a signal may be pending and its default action ends the process.
static bool claim_signal(void) {
  const int choices[] = {SIGSTKFLT, SIGPWR, SIGVTALRM, SIGPROF};
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  for (size_t index = 0; index < LENGTH_OF(choices); index++) {
    struct sigaction current,
        ours = {.sa_sigaction = on_timer, .sa_flags = SA_SIGINFO | SA_RESTART};
    if (!sigismember(&blocked, choices[index]) && sigaction(choices[index], NULL, &current) == 0 &&
        current.sa_handler == SIG_DFL && sigaction(choices[index], &ours, NULL) == 0) {
      timer_signal = choices[index];
      return true;
    }
  }
  return false;
}

static const char *obstacle(JNIEnv *jni, jobject current_thread) {
  if (!cpu_is_supported) return "the stack walker knows only x86-64";
  const char *mismatch = layout_resolve(jni, current_thread);
  if (mismatch != NULL) return mismatch;
  if (vm_flag_is_on("CheckJNICalls")) return "-Xcheck:jni objects to the walker's fault handler";
  if (!guard_install()) return "the fault handler could not be installed";
  if (!ring_create()) return "there is no memory for the sample buffer";
  code_cache_init();
  if (!walker_passes_self_check(scratch[0]))
    return "this JVM's stacks are not laid out as expected";
  return claim_signal() ? NULL : "other code holds every signal that the timers could use";
}

static jstring prepare(STATIC_NATIVE, jobject current_thread) {
  const char *reason = obstacle(jni, current_thread);
  return reason == NULL ? NULL : (*jni)->NewStringUTF(jni, reason);
}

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
  } event = {TIMER_MARK << 32 | (uint32_t)tid, timer_signal, SIGEV_THREAD_ID, tid, {0}};
  int timer;
  if (syscall(SYS_timer_create, thread_cpu_clock(tid), &event, &timer) != 0) return -1;
  struct itimerspec times = {.it_interval = to_timespec(interval), .it_value = to_timespec(first)};
  if (syscall(SYS_timer_settime, timer, TIMER_ABSTIME, &times, NULL) == 0) return timer;
  syscall(SYS_timer_delete, timer);
  return -1;
}

static jboolean owns_signal(STATIC_NATIVE) {
  struct sigaction current;
  return sigaction(timer_signal, NULL, &current) == 0 && current.sa_sigaction == on_timer;
}

static jlong get_handler_nanos(STATIC_NATIVE) {
  return atomic_load(&handler_nanos);
}

static jboolean keeps_all_debug_info(STATIC_NATIVE) {
  return vm_flag_is_on("DebugNonSafepoints");
}

static const JNINativeMethod sampler_methods[] = {
    {"prepare", "(Ljava/lang/Thread;)Ljava/lang/String;", prepare},
    {"startTimer", "(IJJ)I", start_timer},
    {"stopTimer", "(I)V", stop_timer},
    {"ownsSignal", "()Z", owns_signal},
    {"handlerNanos", "()J", get_handler_nanos},
    {"keepsAllDebugInfo", "()Z", keeps_all_debug_info},
};
BIND_NATIVES("dev/borescope/internal/agent/cpu/NativeSampler", sampler_methods);
