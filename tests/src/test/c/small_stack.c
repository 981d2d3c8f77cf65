// The native method of SmallStack. Like Go, it runs on a stack that has no room for a signal's
// handler, and offers an alternate one.
#include <jni.h>
#include <signal.h>
#include <string.h>
#include <ucontext.h>

#define STACK_BYTES 512
#define UNTOUCHED 0x5A

static char memory[1 << 16], alternate[1 << 15];

static void spin(void) {
  for (volatile long count = 0; count < 400000000; count++) continue;
}

// Returns how many bytes below the stack were overwritten.
JNIEXPORT jint JNICALL Java_dev_borescope_tests_workloads_SmallStack_spin(JNIEnv *jni,
                                                                          jclass type) {
  size_t below = sizeof memory - STACK_BYTES;
  memset(memory, UNTOUCHED, below);
  sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, NULL);
  ucontext_t caller, small;
  getcontext(&small);
  small.uc_stack = (stack_t){.ss_sp = memory + below, .ss_size = STACK_BYTES};
  small.uc_link = &caller;
  makecontext(&small, spin, 0);
  swapcontext(&caller, &small);
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  jint overwritten = 0;
  for (size_t at = 0; at < below; at++) overwritten += memory[at] != UNTOUCHED;
  return overwritten;
}
