// Finds the caller of an interrupted frame, which may be at any instruction. Instructions have one
// length, so those just before it can be read, and they tell how much of the frame exists.
#include "cpu/aarch64/registers.h"
#include "cpu/guesses.h"
#include "guard.h"
#include "hotspot/layout.h"

#define PUSH_LINK 0xA9BF7BFD  // stp x29, x30, [sp, #-16]!
#define POP_LINK 0xA8C17BFD   // ldp x29, x30, [sp], #16
#define RETURN 0xD65F03C0

// With the immediate operand left out.
#define SAVE_LINK 0xA9007BFD  // stp x29, x30, [sp, #n]
#define SUB_SP 0xD10003FF
#define ADD_SP 0x910003FF

#define MAX_PROLOGUE_INSTRUCTIONS 48
#define MAX_EPILOGUE_INSTRUCTIONS 8
#define MAX_NATIVE_LINKS 32
#define MAX_SCANNED_WORDS 96

// The call stub's extent around its return address, generously.
#define CALL_STUB_BEFORE 256
#define CALL_STUB_AFTER 128

static uint32_t instruction_before(uintptr_t pc, int distance) {
  return load_i32(pc - 4 * distance);
}

// Returns how far an ADD_SP or SUB_SP moves the stack pointer, or 0 for another instruction.
static intptr_t sp_step(uint32_t instruction, uint32_t operation) {
  return (instruction & 0xFFC003FF) == operation ? instruction >> 10 & 0xFFF : 0;
}

static bool is_call(uint32_t instruction) {
  return instruction >> 26 == 0x25 || (instruction & 0xFFFFFC1F) == 0xD63F0000;
}

static bool is_jump(uint32_t instruction) {
  return instruction >> 26 == 0x05 || (instruction & 0xFFFFFC1F) == 0xD61F0000 ||
         instruction == RETURN;
}

static bool is_return_address(uintptr_t pc) {
  return code_cache_holds(pc) && pc % 4 == 0 && is_call(instruction_before(pc, 1));
}

// For code that has not saved the return address, or has taken it back.
static void guess_in_register(const void *context, uintptr_t caller_sp, Guesses *guesses) {
  guess(guesses, cpu_link_register(context), caller_sp, REGISTER(context, FRAME_POINTER));
}

static void guess_from_prologue(const void *context, const Code *code, Guesses *guesses) {
  Position top = cpu_interrupted_at(context);
  intptr_t lowered = 0;
  bool saved = false;
  for (int back = 1; back <= MAX_PROLOGUE_INSTRUCTIONS && top.pc - 4 * back >= code->begin;
       back++) {
    uint32_t instruction = instruction_before(top.pc, back);
    lowered += instruction == PUSH_LINK ? 2 * WORD : sp_step(instruction, SUB_SP);
    saved |= instruction == PUSH_LINK || (instruction & 0xFFC07FFF) == SAVE_LINK;
  }
  if (saved) {
    guess_position(guesses, cpu_caller_by_size(top, lowered));
  } else {
    guess_in_register(context, top.sp + lowered, guesses);
  }
}

static bool has_left_frame(uintptr_t pc, const Code *code) {
  for (int back = 1; back <= MAX_EPILOGUE_INSTRUCTIONS; back++) {
    uint32_t instruction = instruction_before(pc, back);
    if (is_jump(instruction) || is_call(instruction)) return false;
    if (instruction == POP_LINK || sp_step(instruction, ADD_SP) == code->frame_bytes) return true;
  }
  return false;
}

MethodPart cpu_guess_from_compiled(const void *context, const Code *code, Guesses *guesses) {
  Position top = cpu_interrupted_at(context);
  bool entering = top.pc < code->frame_complete;
  bool frameless = code->frame_bytes == 0 || (!entering && has_left_frame(top.pc, code));
  bool holds_only_link = instruction_before(top.pc, 0) == POP_LINK;
  if (entering) {
    guess_from_prologue(context, code, guesses);
  } else if (frameless) {
    guess_in_register(context, top.sp, guesses);
  } else if (holds_only_link) {
    guess_position(guesses, cpu_caller_by_size(top, 2 * WORD));
  }
  guess_position(guesses, cpu_caller_by_size(top, code->frame_bytes));
  // The stubs after a method's body are reached with no frame.
  guess_in_register(context, top.sp, guesses);
  return entering ? IN_PROLOGUE : frameless || holds_only_link ? IN_EPILOGUE : IN_BODY;
}

// A frame's last_sp is set exactly while it is calling another Java method.
bool cpu_interpreter_is_settled(const void *context, uintptr_t *live_bcp) {
  Position top = cpu_interrupted_at(context);
  *live_bcp = REGISTER(context, BYTECODE_POINTER);
  return top.sp < top.fp && top.fp - top.sp < (1 << 20) &&
         load_slot(top.fp, INTERPRETER_LAST_SP_SLOT) == 0;
}

static uintptr_t sender_sp(const void *context) {
  return REGISTER(context, layout.release < 21 ? SENDER_SP_IN_17 : SENDER_SP);
}

void cpu_guess_from_interpreter(const void *context, Guesses *guesses) {
  Position top = cpu_interrupted_at(context);
  guess_in_register(context, sender_sp(context), guesses);
  // The frame pointer is set a few instructions before the frame is complete.
  Position caller = cpu_caller_by_link(top);
  if (caller.pc == cpu_link_register(context))
    guess(guesses, caller.pc, sender_sp(context), caller.fp);
  // On the way out, the caller's sp passes through these two.
  guess_in_register(context, REGISTER(context, SCRATCH_2), guesses);
  guess_in_register(context, REGISTER(context, EXPRESSION_SP), guesses);
  // Or the frame is whole, and is just making a call or just back from one.
  guess_position(guesses, top);
}

void cpu_guess_from_dispatch(const void *context, Guesses *guesses) {
  guess_in_register(context, MACHINE(context).sp, guesses);
  guess_in_register(context, sender_sp(context), guesses);
}

// A C compiler puts the link at the bottom of a frame, so it does not give the caller's sp. That is
// the first from which a frame of the caller's size ends in a return address.
static void guess_above(Position caller, Guesses *guesses) {
  if (!is_return_address(caller.pc)) return;
  intptr_t frame_bytes = code_at(caller.pc).frame_bytes;
  for (int words = 0; words < MAX_SCANNED_WORDS; words += 2, caller.sp += 2 * WORD) {
    uintptr_t next = cpu_caller_by_size(caller, frame_bytes).pc;
    // The interpreter is returned to at an entry point, with no call before it.
    if (frame_bytes == 0 || is_return_address(next) || code_at(next).kind == CODE_INTERPRETER) {
      guess_position(guesses, caller);
      return;
    }
  }
}

void cpu_guess_from_runtime(const void *context, const Code *code, Guesses *guesses) {
  Position top = cpu_interrupted_at(context);
  uintptr_t call_stub = load_word(layout.call_stub_return);
  if (top.pc - (call_stub - CALL_STUB_BEFORE) < CALL_STUB_BEFORE + CALL_STUB_AFTER) {
    guess(guesses, call_stub, top.sp, top.fp);
  }
  Position linked = top;
  for (int links = 0; links < MAX_NATIVE_LINKS && linked.fp >= linked.sp; links++) {
    linked = cpu_caller_by_link(linked);
    if (code_cache_holds(linked.pc)) break;
  }
  // If the register names another caller than the links do, it has not been saved yet.
  if (linked.pc != cpu_link_register(context)) {
    guess_above((Position){cpu_link_register(context), top.sp, top.fp}, guesses);
  }
  if (linked.sp != top.sp) guess_above(linked, guesses);
  if (code->frame_bytes > 0) guess_position(guesses, cpu_caller_by_size(top, code->frame_bytes));
  if (code->kind == CODE_STUB) guess_in_register(context, top.sp, guesses);
}

// Until the stub has set the anchor, its return address is that of some earlier call.
void cpu_guess_from_safepoint(const void *context UNUSED, const Code *code UNUSED,
                              uintptr_t poll_pc UNUSED, Guesses *guesses UNUSED) {
}
