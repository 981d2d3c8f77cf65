// Frames that are whole, which all but the interrupted one are.
#include <signal.h>

#include "cpu/x86_64/registers.h"
#include "guard.h"
#include "natives.h"

// The kernel's own ucontext, which is shorter than the C library's.
#define KERNEL_CONTEXT_BYTES 304

// The first half of an instruction of eight bytes that does nothing.
#define LONG_NOP 0x00841F0F

#define MAX_ROUTINE_BYTES 4096

const InterpreterSlots cpu_interpreter_slots = {
    INTERPRETER_SENDER_SP_SLOT, INTERPRETER_LAST_SP_SLOT, INTERPRETER_METHOD_SLOT,
    INTERPRETER_LOCALS_SLOT,    INTERPRETER_BCP_SLOT,     INTERPRETER_LAST_FIXED_SLOT};

const DwarfRegisters cpu_dwarf_registers = {.sp = 7, .fp = 6};
const int cpu_perf_pc_register = 8;
const bool cpu_has_known_zgc_colours = true;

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

void cpu_set_interrupted_at(void *context, Position at) {
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  registers[REG_RIP] = at.pc;
  registers[REG_RSP] = at.sp;
  registers[REG_RBP] = at.fp;
}

uintptr_t cpu_link_register(const void *context UNUSED) {
  return 0;
}

const void *cpu_signal_context(uintptr_t sp) {
  return (const void *)sp;
}

uintptr_t cpu_return_address(uintptr_t slot) {
  return load_slot(slot, 0);
}

bool cpu_is_call_of(uintptr_t return_address, uintptr_t pc) {
  return load_u8(return_address - 5) == CALL_RELATIVE &&
         pc - (return_address + (int32_t)load_bytes(return_address - 4)) < MAX_ROUTINE_BYTES;
}

uintptr_t cpu_end_of_call(uintptr_t return_address) {
  return return_address + ((uint32_t)load_bytes(return_address) == LONG_NOP ? 8 : 0);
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
