// What trace triggers do to the process.
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "natives.h"

static void nap(STATIC_NATIVE, jlong nanos) {
  struct timespec left = {nanos / 1000000000, nanos % 1000000000};
  while (nanosleep(&left, &left) != 0 && errno == EINTR) continue;
}

static void abort_process(STATIC_NATIVE) {
  signal(SIGABRT, SIG_DFL);
  abort();
}

static void crash(STATIC_NATIVE) {
  static int *volatile nowhere;
  *nowhere = 0;
}

// A copy of the process dies in our place. The raw call skips the handlers that fork would run.
static jboolean dump_core(STATIC_NATIVE) {
  pid_t child = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
  if (child == 0) {
    struct rlimit limit;
    getrlimit(RLIMIT_CORE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_CORE, &limit);
    signal(SIGABRT, SIG_DFL);
    kill(syscall(SYS_getpid), SIGABRT);
    _exit(1);
  }
  int status = 0;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return WIFSIGNALED(status) && WCOREDUMP(status);
}

static const JNINativeMethod process_methods[] = {
    {"nap", "(J)V", nap},
    {"abort", "()V", abort_process},
    {"crash", "()V", crash},
    {"dumpCore", "()Z", dump_core},
};
BIND_NATIVES("dev/borescope/internal/agent/trace/ThisProcess", process_methods);
