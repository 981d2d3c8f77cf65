// Lets the library link on a CPU that the walker does not know. The sampler checks
// cpu_support and uses JVMTI there, so nothing else here is ever called.
#include <stdlib.h>

const int cpu_support = 0;  // CPU_UNKNOWN

#define NEVER_CALLED(name) \
  void name(void) {        \
    abort();               \
  }

NEVER_CALLED(load_word)
NEVER_CALLED(cpu_skip_faulting_load)
NEVER_CALLED(cpu_outermost_context)
NEVER_CALLED(cpu_interrupted_at)
NEVER_CALLED(cpu_caller_by_size)
NEVER_CALLED(cpu_caller_by_link)
NEVER_CALLED(cpu_interpreter_frame)
NEVER_CALLED(cpu_call_wrapper)
NEVER_CALLED(cpu_anchor_pc)
NEVER_CALLED(cpu_interpreter_is_settled)
NEVER_CALLED(cpu_guess_from_compiled)
NEVER_CALLED(cpu_guess_from_interpreter)
NEVER_CALLED(cpu_guess_from_dispatch)
NEVER_CALLED(cpu_guess_from_runtime)
