// Frames that are whole, which all but the interrupted one are.
#include <signal.h>

#include "cpu/x86_64/registers.h"

// The kernel's own ucontext, which is shorter than the C library's.
#define KERNEL_CONTEXT_BYTES 304

// A handler starts below its return address, context and siginfo, with the last two as arguments.
const void *cpu_outermost_context(const void *context) {
  while (REGISTER(context, RDX) == REGISTER(context, RSP) + WORD && REGISTER(context, RAX) == 0 &&
         REGISTER(context, RSI) == REGISTER(context, RDX) + KERNEL_CONTEXT_BYTES &&
         REGISTER(context, RDI) - 1 < NSIG) {
    context = (const void *)REGISTER(context, RDX);
  }
  return context;
}

Position cpu_interrupted_at(const void *context) {
  return (Position){REGISTER(context, RIP), REGISTER(context, RSP), REGISTER(context, RBP)};
}

// Compiled code may use rbp for anything, but always saves it beside the return address.
Position cpu_caller_by_size(Position frame, intptr_t frame_bytes) {
  uintptr_t sp = frame.sp + frame_bytes;
  return (Position){load_slot(sp, -1), sp, load_slot(sp, -2)};
}

Position cpu_caller_by_link(Position frame) {
  // The stub for a method's entry barrier pushes -1 before it builds its frame.
  int slot = RETURN_ADDRESS_SLOT + (load_slot(frame.fp, RETURN_ADDRESS_SLOT) == (uintptr_t)-1);
  return (Position){load_slot(frame.fp, slot), frame.fp + (slot + 1) * WORD,
                    load_slot(frame.fp, LINK_SLOT)};
}

InterpreterFrame cpu_interpreter_frame(Position frame) {
  Position caller = cpu_caller_by_link(frame);
  caller.sp = load_slot(frame.fp, INTERPRETER_SENDER_SP_SLOT);
  return (InterpreterFrame){load_slot(frame.fp, INTERPRETER_METHOD_SLOT),
                            load_slot(frame.fp, INTERPRETER_BCP_SLOT), caller};
}

uintptr_t cpu_call_wrapper(Position entry_frame) {
  return load_slot(entry_frame.fp, ENTRY_CALL_WRAPPER_SLOT);
}

uintptr_t cpu_anchor_pc(uintptr_t anchor_sp) {
  return load_slot(anchor_sp, -1);
}
