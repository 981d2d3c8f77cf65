// What trace triggers do to the process, and the probe for JDK 17's native Thread.sleep.
#include <dlfcn.h>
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

static void (*jvm_sleep)(JNIEnv *, jclass, jlong);
static jclass sleep_probe;
static jmethodID before_sleep, after_sleep;

static void traced_sleep(JNIEnv *jni, jclass threads, jlong millis) {
  jobject token = (*jni)->CallStaticObjectMethod(jni, sleep_probe, before_sleep, millis);
  (*jni)->ExceptionClear(jni);
  jvm_sleep(jni, threads, millis);
  jthrowable thrown = (*jni)->ExceptionOccurred(jni);
  (*jni)->ExceptionClear(jni);
  (*jni)->CallStaticVoidMethod(jni, sleep_probe, after_sleep, token, thrown);
  (*jni)->ExceptionClear(jni);
  if (thrown != NULL) (*jni)->Throw(jni, thrown);
}

static void bind_sleep(JNIEnv *jni, jclass probe, jclass threads, jboolean traced) {
  if (sleep_probe == NULL) {
    jvm_sleep = dlsym(RTLD_DEFAULT, "JVM_Sleep");
    before_sleep = (*jni)->GetStaticMethodID(jni, probe, "before", "(J)Ljava/lang/Object;");
    after_sleep =
        (*jni)->GetStaticMethodID(jni, probe, "after", "(Ljava/lang/Object;Ljava/lang/Object;)V");
    sleep_probe = (*jni)->NewGlobalRef(jni, probe);
  }
  JNINativeMethod method = {"sleep", "(J)V", traced ? traced_sleep : jvm_sleep};
  if (jvm_sleep != NULL) (*jni)->RegisterNatives(jni, threads, &method, 1);
}

static const JNINativeMethod sleep_methods[] = {{"bind", "(Ljava/lang/Class;Z)V", bind_sleep}};
BIND_NATIVES("dev/borescope/internal/boot/SleepProbe", sleep_methods);
