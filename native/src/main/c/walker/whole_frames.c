#include "walker/whole_frames.h"

#include "cpu/guesses.h"
#include "guard.h"
#include "hotspot/continuations.h"
#include "hotspot/heap_objects.h"
#include "hotspot/layout.h"
#include "hotspot/scopes.h"
#include "walker/frozen_frames.h"
#include "walker/java_frames.h"
#include "walker/native_frames.h"
#include "walker/pinning.h"

// Stubs and entry frames take steps without adding frames.
#define MAX_STEPS (4 * MAX_FRAMES)

// A ContinuationEntry lies at the top of enterSpecial's frame, and takes about eight words.
#define LEAST_ENTRY_WORDS 6
#define MOST_ENTRY_WORDS 14

static void note_site(Walk *walk, uintptr_t site) {
  if (walk->top_site != 0) return;
  walk->top_site = site;
  walk->top_index = walk->count;
}

Outcome step_interpreted(Walk *walk, Position *at, uintptr_t live_bcp) {
  if (!in_stack(walk, at->fp) || at->fp <= at->sp) return WALK_BAD_FRAME;
  InterpreterFrame frame = cpu_interpreter_frame(*at);
  MethodParts parts;
  if (!method_read(frame.method, &parts)) return WALK_BAD_FRAME;
  if (walk->pin != NULL) pin_pass_interpreted(walk->pin, at->fp);
  note_site(walk, frame.bcp != 0 ? frame.bcp : frame.method);
  int bci = method_bci(&parts, live_bcp);
  *at = frame.caller;
  return push_method(walk, &parts, bci != NO_BCI ? bci : method_bci(&parts, frame.bcp),
                     FRAME_INTERPRETED);
}

Outcome step_to_anchor(const Walk *walk, uintptr_t anchor, Position *at) {
  at->sp = load_word(anchor + layout.anchor_sp);
  if (at->sp == 0) return WALK_COMPLETE;
  if (!in_stack(walk, at->sp)) return WALK_BAD_FRAME;
  at->fp = load_word(anchor + layout.anchor_fp);
  at->pc = load_word(anchor + layout.anchor_pc);
  if (at->pc == 0) at->pc = cpu_return_address(at->sp - WORD);
  return GO_ON;
}

// Passes the native code that called Java. Where no Java is beneath it, the stack ends here.
static Outcome step_out_of_java(Walk *walk, uintptr_t anchor, Position *at) {
  Position caller = cpu_caller_by_link(*at);
  Outcome outcome = step_to_anchor(walk, anchor, at);
  if (outcome != GO_ON) return outcome;
  if (walk->pin != NULL) pin_pass_entry(walk->pin);
  if (walk->sees_native && push_native_frames(walk, &caller, NULL) != REACHED_GENERATED_CODE) {
    push_remark(walk, REMARK_NATIVE_MISSING);
  }
  return GO_ON;
}

static Outcome step_entry(Walk *walk, Position *at) {
  uintptr_t wrapper = cpu_call_wrapper(*at);
  if (!in_stack(walk, at->fp) || at->fp <= at->sp || !in_stack(walk, wrapper) ||
      wrapper <= at->fp) {
    return WALK_BAD_FRAME;
  }
  return step_out_of_java(walk, wrapper + layout.wrapper_anchor, at);
}

// JDK 21 does not list where the stub keeps its anchor. That is the last field of the blob, and the
// thread follows the anchor.
static Outcome step_upcall(Walk *walk, const Code *code, Position *at) {
  intptr_t field = layout.has_compact_blobs ? layout.upcall_frame_data
                                            : load_i32(code->blob + layout.blob_header_size) - WORD;
  uintptr_t anchor = at->sp + load_i32(code->blob + field);
  if (!in_stack(walk, anchor) || load_word(anchor + layout.anchor_size) != walk->thread) {
    return WALK_UPCALL;
  }
  return step_out_of_java(walk, anchor, at);
}

static uintptr_t entry_of(const Walk *walk) {
  return walk->virtual_thread == NULL || walk->thread == 0
             ? 0
             : continuation_entry(walk->thread, walk->stack_low, walk->stack_high);
}

bool claim_for_virtual_thread(Walk *walk) {
  uintptr_t entry = entry_of(walk);
  uint64_t stamp = entry == 0 ? 0 : heap_stamp();
  if (stamp == 0) return false;
  uintptr_t mounted = virtual_thread_on(walk->thread, continuation_in(walk->thread, entry));
  if (mounted != 0 && name_owner(walk, mounted) && heap_stamp() == stamp) return true;
  walk->virtual_thread->java_id = 0;
  return false;
}

static Outcome step_compiled(Walk *walk, const Code *code, Position *at) {
  uintptr_t pc = nmethod_original_pc(code, at->pc, at->sp);
  bool may_switch = code->is_wrapper && walk->virtual_thread != NULL;
  if (may_switch && walk->top_site != 0 &&
      method_is(nmethod_method(code), CONTINUATION, "enterSpecial") &&
      claim_for_virtual_thread(walk)) {
    return WALK_COMPLETE;
  }
  if (may_switch && walk->top_site == 0 &&
      method_is(nmethod_method(code), CONTINUATION, "doYield")) {
    walk->is_yielding = true;
  } else {
    note_site(walk, pc);
  }
  if (walk->pin != NULL) pin_pass_compiled(walk->pin, code, pc);
  *at = cpu_caller_by_size(*at, code->frame_bytes);
  return push_calling(walk, code, pc);
}

Outcome step(Walk *walk, Position *at) {
  if (at->pc == load_word(layout.call_stub_return)) return step_entry(walk, at);
  Code code = code_at(at->pc);
  switch (code.kind) {
    case CODE_INTERPRETER:
      return step_interpreted(walk, at, 0);
    case CODE_METHOD:
      return step_compiled(walk, &code, at);
    case CODE_UPCALL:
      return step_upcall(walk, &code, at);
    case CODE_STUB:
      if (code_is_continuation_stub(&code)) return WALK_FRAMES_IN_HEAP;
      *at = code.frame_bytes > 0 ? cpu_caller_by_size(*at, code.frame_bytes)
                                 : cpu_caller_by_link(*at);
      return GO_ON;
    default:
      return WALK_BAD_FRAME;
  }
}

// Goes on with the frames beneath an entry, which have no continuation.
static Outcome walk_carrier(Walk *walk, uintptr_t entry) {
  VirtualThread *owner = walk->virtual_thread;
  Guesses guesses = {0};
  for (int words = LEAST_ENTRY_WORDS; words <= MOST_ENTRY_WORDS; words += 2) {
    guess_position(&guesses, cpu_caller_by_link((Position){.fp = entry + words * WORD}));
  }
  walk->virtual_thread = NULL;
  Outcome outcome = walk_from_guesses(walk, &guesses, WALK_FRAMES_IN_HEAP);
  walk->virtual_thread = owner;
  return outcome;
}

Outcome walk_from_thaw(Walk *walk) {
  uintptr_t entry = entry_of(walk);
  return continuation_in(walk->thread, entry) == 0 ? WALK_FRAMES_IN_HEAP
                                                   : walk_carrier(walk, entry);
}

// The oldest frame on the stack returns to a stub, which then thaws its callers.
static Outcome walk_past_barrier(Walk *walk) {
  if (walk->top_site == 0) return walk_from_thaw(walk);
  uintptr_t entry = entry_of(walk), continuation = continuation_in(walk->thread, entry);
  if (continuation == 0) return WALK_FRAMES_IN_HEAP;
  Outcome outcome = push_frozen_frames(walk, continuation);
  if (outcome != WALK_COMPLETE || claim_for_virtual_thread(walk)) return outcome;
  // JDK 21 lets a virtual thread be its carrier for a moment, as to set a timer.
  return walk_carrier(walk, entry);
}

Outcome walk_from(Walk *walk, Position at) {
  uintptr_t previous_sp = 0;
  for (int steps = 0; steps < MAX_STEPS; steps++) {
    if (!in_stack(walk, at.sp) || at.sp <= previous_sp) return WALK_BAD_FRAME;
    previous_sp = at.sp;
    Outcome outcome = step(walk, &at);
    if (outcome == WALK_FRAMES_IN_HEAP) return walk_past_barrier(walk);
    if (outcome != GO_ON) return outcome;
  }
  return WALK_TOO_DEEP;
}

Outcome walk_from_guesses(Walk *walk, const Guesses *guesses, Outcome if_all_fail) {
  Walk certain = *walk;
  for (int index = 0; index < guesses->count; index++) {
    Outcome outcome = walk_from(walk, guesses->at[index]);
    if (outcome != WALK_BAD_FRAME) return outcome;
    *walk = certain;
  }
  return if_all_fail;
}
