#include "walker/native_frames.h"

#include "guard.h"
#include "hotspot/code_cache.h"
#include "unwind/frame_rule.h"
#include "walker/frame_memo.h"

// A reader takes 256 frames where none is Java's, and the kernel's come on top.
#define MAX_NATIVE_FRAMES 190

#define MAX_SEARCHED_SLOTS 64

// No library is larger. Other words are not read through, since a fault is slow.
#define MAX_CALL_DISTANCE (1L << 28)

extern const char __start_stackless_code[] __attribute__((visibility("hidden")));
extern const char __stop_stackless_code[] __attribute__((visibility("hidden")));

static bool is_in_no_stack(uintptr_t pc) {
  return pc >= (uintptr_t)__start_stackless_code && pc < (uintptr_t)__stop_stackless_code;
}

// With its code in the key, a rule does not outlive a library that another has replaced.
static FrameRule rule_at(uintptr_t pc) {
  uint64_t code = load_word(pc & -WORD);
  Memo memo;
  if (!memo_recall(code, pc, &memo)) {
    memo = (Memo){.frame = frame_rule_at(pc).word};
    memo_keep(code, pc, memo);
  }
  return (FrameRule){.word = memo.frame};
}

static uintptr_t callers_sp(FrameRule rule, Position at) {
  switch (rule.kind) {
    case RULE_FROM_SP:
      return at.sp + rule.offset;
    case RULE_FROM_FP:
      return at.fp + rule.offset;
    case RULE_STORED_AT_SP:
      return load_slot(at.sp + rule.offset, 0) + rule.addend;
    case RULE_STORED_AT_FP:
      return load_slot(at.fp + rule.offset, 0) + rule.addend;
    default:
      return 0;
  }
}

// Only an interrupted leaf can have no frame, and its return address in a register.
static bool step_native(FrameRule rule, Position *at, const void *context) {
  uintptr_t sp = callers_sp(rule, *at);
  if (sp < at->sp || (context == NULL && (sp == at->sp || rule.return_slot == 0))) return false;
  at->pc = rule.return_slot == 0 ? cpu_link_register(context)
                                 : cpu_return_address(sp + rule.return_slot * WORD);
  if (rule.fp_is_at_fp) {
    at->fp = load_slot(at->fp, 0);
  } else if (rule.fp_slot != 0 && sp + rule.fp_slot * WORD >= at->sp) {
    // A slot below the stack pointer has been popped, though the table may not say so.
    at->fp = load_slot(sp, rule.fp_slot);
  }
  at->sp = sp;
  return at->pc != 0;
}

// Assembly often has no rules. If it was interrupted, its return address is the first word on the
// stack that follows a call of it.
static bool step_by_search(Position *at) {
  for (int slot = 0; slot < MAX_SEARCHED_SLOTS; slot++) {
    uintptr_t candidate = load_slot(at->sp, slot);
    if (candidate - at->pc + MAX_CALL_DISTANCE < 2 * MAX_CALL_DISTANCE &&
        cpu_is_call_of(candidate, at->pc)) {
      *at = (Position){candidate, at->sp + (slot + 1) * WORD, at->fp};
      return true;
    }
  }
  return false;
}

NativeEnd push_native_frames(Walk *walk, Position *at, const void *context) {
  for (int count = 0; count < MAX_NATIVE_FRAMES; count++, context = NULL) {
    if (code_cache_holds(at->pc)) return REACHED_GENERATED_CODE;
    // A call that never returns may be its function's last instruction.
    uintptr_t pc = at->pc - (context == NULL);
    FrameRule rule = rule_at(pc);
    if (rule.kind == RULE_SIGNAL_RETURN) return REACHED_SIGNAL;
    if (context != NULL || !is_in_no_stack(pc)) push_address(walk, FRAME_NATIVE, pc);
    if (rule.kind == RULE_ROOT) return REACHED_ROOT;
    bool is_assembly = rule.kind == RULE_UNKNOWN && context != NULL;
    if (!(is_assembly ? step_by_search(at) : step_native(rule, at, context))) break;
  }
  return LOST_THE_TRAIL;
}
