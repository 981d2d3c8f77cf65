#include "guard.h"

#include <dlfcn.h>
#include <signal.h>

#include "black_box.h"

typedef int SigactionFunction(int, const struct sigaction *, struct sigaction *);

static struct sigaction previous_segv, previous_bus;

static void on_fault(int signal, siginfo_t *info, void *context) {
  // The JVM faults on purpose, for null checks and safepoints, so this path is kept short.
  if (info->si_code > 0 && cpu_support != CPU_UNKNOWN && cpu_skip_faulting_load(context)) return;
  if (signal == SIGBUS && info->si_code > 0 && black_box_absorbs_fault(info->si_addr)) return;
  (signal == SIGSEGV ? &previous_segv : &previous_bus)->sa_sigaction(signal, info, context);
}

static bool install(SigactionFunction *set_action, int signal, struct sigaction *previous) {
  if (set_action(signal, NULL, previous) != 0 || !(previous->sa_flags & SA_SIGINFO)) return false;
  struct sigaction ours = *previous;
  ours.sa_sigaction = on_fault;
  return set_action(signal, &ours, NULL) == 0;
}

bool guard_install(void) {
  static bool tried, installed;
  if (tried) return installed;
  tried = true;
  // A preloaded libjsig would put us behind the JVM's handler, which treats our faults as fatal.
  // musl answers to this name too.
  void *libc = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
  SigactionFunction *set_action = libc == NULL ? NULL : dlsym(libc, "sigaction");
  installed = set_action != NULL && install(set_action, SIGSEGV, &previous_segv) &&
              install(set_action, SIGBUS, &previous_bus);
  return installed;
}
