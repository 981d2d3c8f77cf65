// Takes stacks and puts them in the ring. NativeStacks documents the natives.
#include "sampler/sampler.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "guard.h"
#include "hotspot/continuations.h"
#include "hotspot/flags.h"
#include "linux.h"
#include "natives.h"
#include "sampler/kernel_stacks.h"
#include "sampler/samples.h"
#include "walker/method_names.h"
#include "walker/preparation.h"
#include "walker/walker.h"

// A handler can be preempted, so more than one per CPU may be in use. Unused ones cost no memory.
#define SCRATCH_STACKS 256

// As in RawSamples.
#define WEIGHT_BITS 20
#define MAX_WEIGHT ((1 << WEIGHT_BITS) - 1)
#define MAX_TICKS 2047

int sampler_signal;
_Atomic int64_t sampler_interval = 1, sampler_tick = 1;
static _Atomic int64_t walking_nanos;

// Not on the signal's stack, which is the thread's own and may be nearly full.
static Walked scratch[SCRATCH_STACKS];
static atomic_flag scratch_taken[SCRATCH_STACKS];

// Not a thread-local variable, whose first use in a handler may allocate.
static pthread_key_t own_work_key;
static _Atomic bool has_own_work_key;

void sampler_own_work(bool inside) {
  if (has_own_work_key) pthread_setspecific(own_work_key, inside ? &own_work_key : NULL);
}

// Samples the calling thread where a signal found it.
static bool sample_self(RecordType type, int tid, uint32_t signals, const void *context) {
  int64_t time = clock_nanos(CLOCK_MONOTONIC);
  Outcome failure = WALK_SAMPLER_BUSY;
  for (int index = 0; index < SCRATCH_STACKS; index++) {
    if (atomic_flag_test_and_set(&scratch_taken[index])) continue;
    Frame *frames = scratch[index].frames;
    uintptr_t pc = cpu_interrupted_at(cpu_outermost_context(context)).pc;
    int count = type >= RECORD_MALLOC ? 0 : kernel_frames(tid, pc, frames);
    count = walk_stack(context, count, frames, &scratch[index].owner);
    if (count > 0 && has_own_work_key && pthread_getspecific(own_work_key) != NULL) {
      frames[0] = frame_of(FRAME_NATIVE, (uintptr_t)sampler_own_work);
    }
    bool published =
        samples_publish(type, time, tid, signals, frames, count, &scratch[index].owner);
    atomic_flag_clear(&scratch_taken[index]);
    if (published) return true;
    failure = WALK_BUFFER_FULL;
    break;
  }
  Frame mark = frame_of(FRAME_BROKEN, failure);
  return samples_publish(type, time, tid, signals, &mark, 1, NULL);
}

bool sampler_sample_caller(RecordType type, uint32_t signals, Position caller) {
  ucontext_t context = {0};
  cpu_set_interrupted_at(&context, caller);
  // A library's own thread may block the faults that a walk recovers from, which makes them fatal.
  sigset_t faults, before;
  sigemptyset(&faults);
  sigaddset(&faults, SIGSEGV);
  sigaddset(&faults, SIGBUS);
  pthread_sigmask(SIG_UNBLOCK, &faults, &before);
  bool published = sample_self(type, syscall(SYS_gettid), signals, &context);
  if (sigismember(&before, SIGSEGV) || sigismember(&before, SIGBUS))
    pthread_sigmask(SIG_SETMASK, &before, NULL);
  return published;
}

static uint64_t at_most(uint64_t limit, uint64_t value) {
  return value < limit ? value : limit;
}

// Returns (ticks << WEIGHT_BITS | samples that fell due). Only a timer for every tick gives ticks:
// one, or more if they passed in a long system call.
static uint64_t signals_of(TimerUse use, uint64_t expiries, int64_t cpu_now) {
  if (use != TIMER_EVERY_TICK) return at_most(MAX_WEIGHT, expiries);
  uint64_t nanos = expiries * EVERY_TICK_NANOS, interval = sampler_interval, tick = sampler_tick;
  uint64_t ticks = nanos < tick ? 1 : at_most(MAX_TICKS, (nanos + tick / 2) / tick);
  return ticks << WEIGHT_BITS | at_most(MAX_WEIGHT, (cpu_now % interval + nanos) / interval);
}

// Only our timers can ask for a sample. If one is lost for want of room, its
// thread's clock still shows the time, and it is reported as missed.
static void on_signal(int signal UNUSED, siginfo_t *info, void *context) {
  int saved_errno = errno;
  int64_t cpu_before = clock_nanos(CLOCK_THREAD_CPUTIME_ID);
  uint64_t value = (uintptr_t)info->si_value.sival_ptr;
  if (info->si_code == SI_TIMER && value >> 32 == TIMER_MARK) {
    TimerUse use = (uint32_t)value >> TIMER_TID_BITS;
    uint64_t tid = value & ((1 << TIMER_TID_BITS) - 1);
    uint64_t signals = signals_of(use, 1 + (uint64_t)info->si_overrun, cpu_before);
    sample_self(use == TIMER_WALL ? RECORD_WALL : RECORD_CPU, tid, signals, context);
  }
  atomic_fetch_add(&walking_nanos, clock_nanos(CLOCK_THREAD_CPUTIME_ID) - cpu_before);
  errno = saved_errno;
}

// Other profilers take SIGPROF and SIGVTALRM without asking, so those come last. The handler is
// never removed, since a signal may be pending and its default action ends the process.
static bool claim_signal(void) {
  const int choices[] = {SIGSTKFLT, SIGPWR, SIGVTALRM, SIGPROF};
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  // Go's stacks have no room for a handler, so its threads offer another. HotSpot's offer none.
  struct sigaction current,
      ours = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
  // Another profiler's timer fires on the same tick, and would otherwise only ever see our handler.
  for (size_t index = 0; index < LENGTH_OF(choices); index++) {
    sigaddset(&ours.sa_mask, choices[index]);
  }
  for (size_t index = 0; index < LENGTH_OF(choices); index++) {
    if (!sigismember(&blocked, choices[index]) && sigaction(choices[index], NULL, &current) == 0 &&
        current.sa_handler == SIG_DFL && sigaction(choices[index], &ours, NULL) == 0) {
      sampler_signal = choices[index];
      return true;
    }
  }
  return false;
}

static const char *find_obstacle(JNIEnv *jni, jobject current_thread) {
  const char *mismatch = walker_prepare(jni, current_thread);
  if (mismatch != NULL) return mismatch;
  if (vm_flag_is_on("CheckJNICalls")) return "-Xcheck:jni objects to the walker's fault handler";
  if (!ring_create()) return "there is no memory for the sample buffer";
  if (!walker_passes_self_check(scratch[0].frames)) {
    return "this JVM's stacks are not laid out as expected";
  }
  continuations_prepare(jni, current_thread);
  has_own_work_key = pthread_key_create(&own_work_key, NULL) == 0;
  return claim_signal() ? NULL : "other code holds every signal that the sampler could use";
}

static jboolean owns_signal(STATIC_NATIVE) {
  struct sigaction current;
  return sigaction(sampler_signal, NULL, &current) == 0 && current.sa_sigaction == on_signal;
}

static jstring prepare(STATIC_NATIVE, jobject current_thread) {
  static bool tried;
  static const char *obstacle;
  if (!tried) obstacle = find_obstacle(jni, current_thread);
  tried = true;
  if (obstacle == NULL && !owns_signal(jni, NULL))
    obstacle = "other code took the sampler's signal";
  if (obstacle != NULL) return (*jni)->NewStringUTF(jni, obstacle);
  method_names_begin_epoch();
  atomic_store(&walking_nanos, 0);
  return NULL;
}

static void renew_names(STATIC_NATIVE) {
  method_names_begin_epoch();
}

static jlong get_walking_nanos(STATIC_NATIVE) {
  return atomic_load(&walking_nanos);
}

static const JNINativeMethod sampler_methods[] = {
    {"prepare", "(Ljava/lang/Thread;)Ljava/lang/String;", prepare},
    {"renewNames", "()V", renew_names},
    {"ownsSignal", "()Z", owns_signal},
    {"walkingNanos", "()J", get_walking_nanos},
};
BIND_NATIVES("dev/borescope/internal/agent/core/NativeStacks", sampler_methods);
