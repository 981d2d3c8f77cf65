// Lets the library link on a CPU that the walker does not know. The sampler checks
// cpu_support and uses JVMTI there, so nothing else here is ever called.
#include <stdlib.h>

const int cpu_support = 0;  // CPU_UNKNOWN
const long cpu_interpreter_slots[3], cpu_dwarf_registers[2], cpu_perf_pc_register = 0,
                                                             cpu_has_known_zgc_colours = 0;

#define NEVER_CALLED(name) \
  void name(void) {        \
    abort();               \
  }

NEVER_CALLED(load_word)
NEVER_CALLED(cpu_skip_faulting_load)
NEVER_CALLED(cpu_outermost_context)
NEVER_CALLED(cpu_interrupted_at)
NEVER_CALLED(cpu_set_interrupted_at)
NEVER_CALLED(cpu_caller_by_size)
NEVER_CALLED(cpu_caller_by_link)
NEVER_CALLED(cpu_interpreter_frame)
NEVER_CALLED(cpu_call_wrapper)
NEVER_CALLED(cpu_is_call_of)
NEVER_CALLED(cpu_guess_from_barrier)
NEVER_CALLED(cpu_end_of_call)
NEVER_CALLED(cpu_link_register)
NEVER_CALLED(cpu_signal_context)
NEVER_CALLED(cpu_return_address)
NEVER_CALLED(cpu_interpreter_is_settled)
NEVER_CALLED(cpu_guess_from_compiled)
NEVER_CALLED(cpu_guess_from_interpreter)
NEVER_CALLED(cpu_guess_from_dispatch)
NEVER_CALLED(cpu_guess_from_runtime)
NEVER_CALLED(cpu_guess_from_safepoint)
