// Frames that are whole, which all but the interrupted one are.
#include <signal.h>

#include "cpu/aarch64/registers.h"
#include "guard.h"
#include "natives.h"

#define NOP 0xD503201F
#define MARKER_BYTES 12

const InterpreterSlots cpu_interpreter_slots = {
    INTERPRETER_SENDER_SP_SLOT, INTERPRETER_LAST_SP_SLOT, INTERPRETER_METHOD_SLOT,
    INTERPRETER_LOCALS_SLOT,    INTERPRETER_BCP_SLOT,     INTERPRETER_LAST_FIXED_SLOT};

const DwarfRegisters cpu_dwarf_registers = {.sp = 31, .fp = FRAME_POINTER};
const int cpu_perf_pc_register = 32;
const bool cpu_has_known_zgc_colours = false;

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

void cpu_set_interrupted_at(void *context, Position at) {
  MACHINE(context).pc = unsigned_address(at.pc);
  MACHINE(context).sp = at.sp;
  MACHINE(context).regs[FRAME_POINTER] = at.fp;
}

uintptr_t cpu_link_register(const void *context) {
  return unsigned_address(REGISTER(context, LINK_REGISTER));
}

const void *cpu_signal_context(uintptr_t sp) {
  return (const void *)(sp + sizeof(siginfo_t));
}

uintptr_t cpu_return_address(uintptr_t slot) {
  return unsigned_address(load_slot(slot, 0));
}

// A routine without a frame has its return address in a register, and not on the stack.
bool cpu_is_call_of(uintptr_t return_address UNUSED, uintptr_t pc UNUSED) {
  return false;
}

// The walker does not read how much room they take on this CPU.
void cpu_guess_from_barrier(Position caller UNUSED, Guesses *guesses UNUSED) {
}

uintptr_t cpu_end_of_call(uintptr_t return_address) {
  return return_address + ((uint32_t)load_i32(return_address) == NOP ? MARKER_BYTES : 0);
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
