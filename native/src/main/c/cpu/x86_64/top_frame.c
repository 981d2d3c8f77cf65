// Finds the caller of an interrupted frame, which may be at any instruction. Two facts do most of
// the work: a return address follows a call, and compiled code calls with rsp a multiple of 16.
#include "cpu/guesses.h"
#include "cpu/x86_64/registers.h"
#include "guard.h"
#include "hotspot/code_cache.h"
#include "hotspot/layout.h"

// Instructions, as little-endian numbers.
#define PUSH_RBX 0x53
#define PUSH_RBP 0x55
#define POP_RBP 0x5D
#define POP_RDX 0x5A
#define RETURN 0xC3
#define JUMP_RELATIVE 0xE9
#define CALL_RAX 0xD0FF
#define CALL_R10 0xD2FF41
#define ADD_RSP_SHORT 0xC48348
#define ADD_RSP_LONG 0xC48148
#define SUB_RSP_SHORT 0xEC8348
#define SUB_RSP_LONG 0xEC8148
#define MOV_RBP_RSP 0xEC8B48
#define MOV_RSP_RBP 0xE58948

// C1 pushes two words for its slow subtype check, outside the frame's fixed size.
#define SUBTYPE_CHECK_ARGUMENTS (2 * WORD)

#define MAX_NATIVE_LINKS 32
#define MAX_SCANNED_WORDS 96
#define MAX_RESTORING_BYTES 512

// The call stub's extent around its return address, generously.
#define CALL_STUB_BEFORE 256
#define CALL_STUB_AFTER 96

static uint32_t three_bytes(uintptr_t pc) {
  return load_bytes(pc) & 0xFFFFFF;
}

// True just after a call and just before its return, when nothing lies above the return address.
static bool is_frameless(uintptr_t sp) {
  return sp % 16 == WORD;
}

static void guess_frameless(Guesses *guesses, Position top) {
  guess(guesses, load_slot(top.sp, 0), top.sp + WORD, top.fp);
}

// Whether only rbp lies above the return address: after its push, or before its pop.
static bool holds_only_link(uintptr_t pc) {
  if (load_u8(pc) == POP_RBP) return true;
  uint32_t next = three_bytes(pc);
  if (load_u8(pc - 1) != PUSH_RBP && three_bytes(pc - 3) != MOV_RBP_RSP) return false;
  return next == SUB_RSP_SHORT || next == SUB_RSP_LONG || next == MOV_RBP_RSP ||
         next == MOV_RSP_RBP;
}

MethodPart cpu_guess_from_compiled(const void *context, const Code *code, Guesses *guesses) {
  Position top = cpu_interrupted_at(context);
  bool entering = top.pc < code->frame_complete;
  MethodPart unframed = entering ? IN_PROLOGUE : IN_EPILOGUE;
  if (is_frameless(top.sp) || code->frame_bytes == 0) {
    guess_frameless(guesses, top);
    // Otherwise the body has pushed a word for a moment.
    guess_position(guesses, cpu_caller_by_size(top, code->frame_bytes + WORD));
    return unframed;
  }
  if (holds_only_link(top.pc)) {
    guess_position(guesses, cpu_caller_by_size(top, 2 * WORD));
    return unframed;
  }
  Position caller = cpu_caller_by_size(top, code->frame_bytes);
  // A prologue that starts by lowering rsp has yet to save rbp.
  if (entering && top.fp != caller.sp - 2 * WORD) caller.fp = top.fp;
  guess_position(guesses, caller);
  return entering ? IN_PROLOGUE : IN_BODY;
}

static bool is_building_interpreter_frame(Position top) {
  return top.sp <= top.fp && top.sp > top.fp + INTERPRETER_LAST_FIXED_SLOT * WORD;
}

// A frame's last_sp is set exactly while it is calling another Java method.
bool cpu_interpreter_is_settled(const void *context, uintptr_t *live_bcp) {
  Position top = cpu_interrupted_at(context);
  *live_bcp = REGISTER(context, R13);
  return top.sp < top.fp && top.fp - top.sp < (1 << 20) && !is_building_interpreter_frame(top) &&
         load_slot(top.fp, INTERPRETER_LAST_SP_SLOT) == 0;
}

// On the way into the interpreter r13 holds the caller's rsp, while the return address moves
// between the stack and rax to make room for arguments and locals.
static void guess_entering_interpreter(const void *context, Guesses *guesses) {
  Position top = cpu_interrupted_at(context);
  guess(guesses, load_slot(top.sp, 0), REGISTER(context, R13), top.fp);
  guess(guesses, REGISTER(context, RAX), REGISTER(context, R13), top.fp);
}

void cpu_guess_from_interpreter(const void *context, Guesses *guesses) {
  Position top = cpu_interrupted_at(context);
  if (is_building_interpreter_frame(top)) {
    Position caller = cpu_interpreter_frame(top).caller;
    if (top.sp == top.fp) caller.sp = REGISTER(context, R13);
    guess_position(guesses, caller);
    return;
  }
  guess_entering_interpreter(context, guesses);
  if (load_u8(top.pc - 1) == PUSH_RBP) {
    guess(guesses, load_slot(top.sp, 1), REGISTER(context, R13), top.fp);
  }
  // On the way out rbx holds the caller's rsp, and the return address goes to r13.
  guess(guesses, load_slot(top.sp, 0), REGISTER(context, RBX), top.fp);
  guess(guesses, REGISTER(context, R13), REGISTER(context, RBX), top.fp);
  // Or the frame is whole, and is just making a call or just back from one.
  guess_position(guesses, top);
}

void cpu_guess_from_dispatch(const void *context, Guesses *guesses) {
  Position top = cpu_interrupted_at(context);
  uintptr_t adapter_sender_sp = REGISTER(context, R13);
  bool extended = adapter_sender_sp > top.sp && adapter_sender_sp - top.sp < 4096 &&
                  code_cache_holds(REGISTER(context, RAX));
  if (extended) guess(guesses, REGISTER(context, RAX), adapter_sender_sp, top.fp);
  guess_frameless(guesses, top);
  guess_entering_interpreter(context, guesses);
  guess(guesses, REGISTER(context, RAX), top.sp, top.fp);
}

// Whether a return address follows a call to native code or into the given stub. Calls between
// Java methods never look like that, so an older frame's return address does not pass.
static bool returns_from_runtime(uintptr_t pc, const Code *callee) {
  if (!code_cache_holds(pc)) return false;
  uint32_t call = three_bytes(pc - 3);
  if (call == CALL_R10 || call >> 8 == CALL_RAX) return true;
  if (load_u8(pc - 5) != CALL_RELATIVE) return false;
  uintptr_t target = pc + (int32_t)load_bytes(pc - 4);
  return !code_cache_holds(target) || (callee->blob != 0 && code_at(target).blob == callee->blob);
}

static void guess_by_links(Position top, const Code *code, Guesses *guesses) {
  Position at = top;
  for (int links = 0; links < MAX_NATIVE_LINKS && at.fp >= at.sp; links++) {
    at = cpu_caller_by_link(at);
    if (code_cache_holds(at.pc)) break;
  }
  if (at.sp == top.sp || !returns_from_runtime(at.pc, code)) return;
  guess_position(guesses, at);
  if (code->kind == CODE_STUB) cpu_guess_from_barrier(at, guesses);
}

// For code that keeps no frame pointer.
static void guess_by_scanning(Position top, const Code *code, Guesses *guesses) {
  for (int slot = 1; slot < MAX_SCANNED_WORDS; slot++) {
    uintptr_t pc = load_slot(top.sp, slot);
    if (returns_from_runtime(pc, code)) {
      uintptr_t sp = top.sp + (slot + 1) * WORD;
      guess(guesses, pc, sp, top.fp);
      guess(guesses, pc, sp, load_slot(sp, -2));
      guess(guesses, pc, sp + SUBTYPE_CHECK_ARGUMENTS, top.fp);
      return;
    }
  }
}

// The code after the call loads them again, and then gives their room back.
void cpu_guess_from_barrier(Position caller, Guesses *guesses) {
  for (uintptr_t pc = caller.pc; pc < caller.pc + MAX_RESTORING_BYTES; pc++) {
    uint64_t bytes = load_bytes(pc);
    uint32_t instruction = bytes & 0xFFFFFF;
    if (instruction == ADD_RSP_SHORT || instruction == ADD_RSP_LONG) {
      uint32_t room = instruction == ADD_RSP_SHORT ? (uint8_t)(bytes >> 24) : bytes >> 24;
      return guess(guesses, caller.pc, caller.sp + room, caller.fp);
    }
  }
}

void cpu_guess_from_runtime(const void *context, const Code *code, Guesses *guesses) {
  Position top = cpu_interrupted_at(context);
  uintptr_t call_stub = load_word(layout.call_stub_return);
  if (top.pc - (call_stub - CALL_STUB_BEFORE) < CALL_STUB_BEFORE + CALL_STUB_AFTER) {
    guess(guesses, call_stub, top.sp, top.fp);
  }
  // C2's exception stubs take their return address into rdx as they leave.
  if (code->kind == CODE_STUB && load_u8(top.pc - 1) == POP_RDX) {
    guess(guesses, REGISTER(context, RDX), top.sp, top.fp);
  }
  if (returns_from_runtime(load_slot(top.sp, 0), code)) guess_frameless(guesses, top);
  if (holds_only_link(top.pc)) guess_position(guesses, cpu_caller_by_size(top, 2 * WORD));
  guess_by_links(top, code, guesses);
  // Some stubs build their frames in steps that no table describes.
  bool has_own_link = code->kind == CODE_STUB && top.fp - top.sp < (uintptr_t)code->frame_bytes;
  if (has_own_link && code->frame_complete < code->begin) {
    guess_position(guesses, cpu_caller_by_link(top));
    return;
  }
  if (code->frame_bytes > 0 && top.pc >= code->frame_complete && !is_frameless(top.sp)) {
    guess_position(guesses, cpu_caller_by_size(top, code->frame_bytes));
  }
  guess_by_scanning(top, code, guesses);
  // Some stubs are reached by a jump, and the interpreter keeps rbp through any of them.
  if (code->kind == CODE_STUB) {
    guess_frameless(guesses, top);
    guess(guesses, load_slot(top.sp, 0), top.sp + WORD + SUBTYPE_CHECK_ARGUMENTS, top.fp);
  }
}

// A poll at a return leaves a return address. For one in a loop the stub first pushes a word, which
// is a return address only for a while. Both then build a linked frame.
void cpu_guess_from_safepoint(const void *context, const Code *code, uintptr_t poll_pc,
                              Guesses *guesses) {
  Position top = cpu_interrupted_at(context), caller = top;
  bool is_for_loop = load_u8(code->begin) == PUSH_RBX;
  uintptr_t linking = code->begin + is_for_loop;
  if (load_u8(linking) != PUSH_RBP) return;
  uint8_t next = load_u8(top.pc);
  bool is_leaving = load_u8(top.pc - 1) == POP_RBP && (next == RETURN || next == JUMP_RELATIVE);
  if (top.pc == linking || is_leaving) {
    caller.sp += WORD;
  } else if (top.pc == linking + 1) {
    caller.sp += 2 * WORD;
  } else if (top.pc > linking) {
    caller = cpu_caller_by_link(top);
  }
  guess(guesses, is_for_loop ? poll_pc : load_slot(caller.sp, -1), caller.sp, caller.fp);
}
