// Leaks native memory for NativeLeaks, and frees as much again.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

#define PAGE 4096

static void *volatile sink;

__attribute__((noinline)) void cache_put(size_t size) {
  sink = malloc(size);
  sink = NULL;
}

JNIEXPORT void Java_dev_borescope_tests_workloads_NativeLeaks_leak(JNIEnv *jni, jclass type,
                                                                   jint count, jint size) {
  for (int index = 0; index < count; index++) cache_put(size);
}

JNIEXPORT void Java_dev_borescope_tests_workloads_NativeLeaks_churn(JNIEnv *jni, jclass type,
                                                                    jint count, jint size) {
  for (int index = 0; index < count; index++) {
    sink = realloc(calloc(1, size), 2 * size);
    free(sink);
  }
}

static void *leak_with_signals_blocked(void *size) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  sink = malloc((size_t)size);
  pthread_sigmask(SIG_BLOCK, NULL, &all);
  if (!sigismember(&all, SIGSEGV)) abort();
  return NULL;
}

JNIEXPORT void Java_dev_borescope_tests_workloads_NativeLeaks_leakOnOwnThread(JNIEnv *jni,
                                                                              jclass type,
                                                                              jint size) {
  pthread_t thread;
  pthread_create(&thread, NULL, leak_with_signals_blocked, (void *)(size_t)size);
  pthread_join(thread, NULL);
}

// Keeps the middle third of a mapping.
JNIEXPORT void Java_dev_borescope_tests_workloads_NativeLeaks_trim(JNIEnv *jni, jclass type,
                                                                   jint pages) {
  size_t kept = (size_t)pages * PAGE;
  char *start = mmap(NULL, 3 * kept, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  munmap(start, kept);
  munmap(start + 2 * kept, kept);
}

typedef void Release(void *);

static void release_own(void *block) {
  free(block);
}

// As a library's allocator callbacks are. It replaces the second.
static Release *volatile callbacks[] = {free, free};

__attribute__((constructor)) static void replace_callback(void) {
  callbacks[1] = release_own;
}

// They are larger than any other block, so none is made in their place.
JNIEXPORT void Java_dev_borescope_tests_workloads_NativeLeaks_freeByCallback(JNIEnv *jni,
                                                                             jclass type) {
  if (callbacks[0] != free || callbacks[1] != release_own) abort();
  void *blocks[8];
  for (int index = 0; index < 8; index++) blocks[index] = malloc(40 << 20);
  for (int index = 0; index < 8; index++) callbacks[index % 2](blocks[index]);
}

// No table says where this pointer is. Later blocks take these ones' places.
JNIEXPORT void Java_dev_borescope_tests_workloads_NativeLeaks_freeUnseen(JNIEnv *jni, jclass type,
                                                                         jint count, jint size) {
  Release *release = dlsym(RTLD_DEFAULT, "free");
  void *blocks[count];
  for (int index = 0; index < count; index++) blocks[index] = malloc(size);
  for (int index = 0; index < count; index++) release(blocks[index]);
}
