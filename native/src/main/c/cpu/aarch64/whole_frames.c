// Frames that are whole, which all but the interrupted one are.
#include <signal.h>

#include "cpu/aarch64/registers.h"

// A handler starts with sp at its siginfo, which its context follows, and with both as arguments.
const void *cpu_outermost_context(const void *context) {
  while (REGISTER(context, 1) == MACHINE(context).sp &&
         REGISTER(context, 2) == REGISTER(context, 1) + sizeof(siginfo_t) &&
         REGISTER(context, 0) - 1 < NSIG) {
    context = (const void *)REGISTER(context, 2);
  }
  return context;
}

Position cpu_interrupted_at(const void *context) {
  return (Position){MACHINE(context).pc, MACHINE(context).sp, REGISTER(context, FRAME_POINTER)};
}

// HotSpot keeps the link and the return address at the top of a frame.
Position cpu_caller_by_size(Position frame, intptr_t frame_bytes) {
  frame.fp = frame.sp + frame_bytes - 2 * WORD;
  return cpu_caller_by_link(frame);
}

Position cpu_caller_by_link(Position frame) {
  return (Position){unsigned_address(load_slot(frame.fp, RETURN_ADDRESS_SLOT)), frame.fp + 2 * WORD,
                    load_slot(frame.fp, LINK_SLOT)};
}

InterpreterFrame cpu_interpreter_frame(Position frame) {
  return (InterpreterFrame){
      .method = load_slot(frame.fp, INTERPRETER_METHOD_SLOT),
      .bcp = load_slot(frame.fp, INTERPRETER_BCP_SLOT),
      .caller = {cpu_caller_by_link(frame).pc, load_slot(frame.fp, INTERPRETER_SENDER_SP_SLOT),
                 load_slot(frame.fp, LINK_SLOT)}};
}

uintptr_t cpu_call_wrapper(Position entry_frame) {
  return load_slot(entry_frame.fp, ENTRY_CALL_WRAPPER_SLOT);
}

uintptr_t cpu_anchor_pc(uintptr_t anchor_sp) {
  return unsigned_address(load_slot(anchor_sp, -1));
}
