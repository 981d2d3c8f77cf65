// Begins walks, and finds the caller of a frame that was interrupted.
#include "walker/walker.h"

#include <string.h>

#include "guard.h"
#include "hash.h"
#include "hotspot/continuations.h"
#include "hotspot/heap_objects.h"
#include "hotspot/layout.h"
#include "hotspot/scopes.h"
#include "hotspot/vm_structs.h"
#include "walker/frozen_frames.h"
#include "walker/java_frames.h"
#include "walker/native_frames.h"
#include "walker/pinning.h"
#include "walker/proof.h"
#include "walker/whole_frames.h"

// The JVM's own handler can be interrupted by a fault of its own, but not for ever.
#define MAX_NESTED_SIGNALS 3

// More than a signal's context takes, up to the registers that the walker reads.
#define CONTEXT_BYTES 512

static bool has_anchor(const Walk *walk) {
  return load_word(walk->thread + layout.thread_anchor + layout.anchor_sp) != 0;
}

static int state_of(const Walk *walk) {
  return load_i32(walk->thread + layout.thread_state);
}

static bool is_in_java(const Walk *walk) {
  return state_of(walk) == layout.state_in_java;
}

static uintptr_t poll_pc_of(const Walk *walk) {
  return layout.thread_poll_pc == VM_ABSENT ? 0 : load_word(walk->thread + layout.thread_poll_pc);
}

static Outcome walk_from_anchor(Walk *walk) {
  Position at;
  walk->may_be_freezing = true;
  Outcome outcome = step_to_anchor(walk, walk->thread + layout.thread_anchor, &at);
  return outcome == GO_ON ? walk_from(walk, at) : outcome;
}

static Outcome walk_interpreter(Walk *walk, const void *context, Position top) {
  uintptr_t live_bcp;
  Walk before = *walk;
  if (cpu_interpreter_is_settled(context, &live_bcp)) {
    Outcome outcome = step_interpreted(walk, &top, live_bcp);
    if (outcome == GO_ON) return walk_from(walk, top);
    if (outcome != WALK_BAD_FRAME) return outcome;
    *walk = before;
  }
  Guesses guesses = {0};
  cpu_guess_from_interpreter(context, &guesses);
  push_address(walk, FRAME_STUB, cpu_interrupted_at(context).pc);
  Outcome outcome = walk_from_guesses(walk, &guesses, WALK_LOST_IN_JAVA);
  // Between two interpreted methods, the time is the cost of the caller's call.
  Frame *stub = walk->frames + before.count;
  if (walk->count > before.count + 1 && kind_of_frame(stub[1]) == FRAME_INTERPRETED) {
    memmove(stub, stub + 1, (--walk->count - before.count) * sizeof(Frame));
  }
  return outcome;
}

static Outcome walk_compiled(Walk *walk, const void *context, const Code *code, uintptr_t pc) {
  Guesses guesses = {0};
  MethodPart part = cpu_guess_from_compiled(context, code, &guesses);
  Outcome outcome = GO_ON;
  if (part == IN_BODY) {
    outcome = push_interrupted(walk, code, pc);
  } else if (!nmethod_is_in_stubs(code, pc)) {
    outcome = push_outermost(walk, code, part == IN_PROLOGUE ? 0 : NO_BCI);
  }
  if (outcome != GO_ON) return outcome;
  bool is_yielding = code->is_wrapper && method_is(nmethod_method(code), CONTINUATION, "doYield");
  walk->is_yielding = walk->may_be_freezing = is_yielding;
  if (!is_yielding) walk->top_site = pc;
  return walk_from_guesses(walk, &guesses, WALK_LOST_IN_JAVA);
}

// A stub that has set the anchor on its own frame is not yet in its call, or is back from it. The
// anchor may then lack a pc, and where the call would put one lies an older return address.
static Outcome walk_from_stubs_anchor(Walk *walk, Position top) {
  Position at;
  Outcome outcome = step_to_anchor(walk, walk->thread + layout.thread_anchor, &at);
  if (outcome != GO_ON) return outcome;
  if (at.sp == top.sp && load_word(walk->thread + layout.thread_anchor + layout.anchor_pc) == 0) {
    at.pc = top.pc;
  }
  return walk_from(walk, at);
}

static Outcome walk_stub(Walk *walk, const void *context, const Code *code) {
  if (code->kind == CODE_STUB && code_is_continuation_stub(code)) return walk_from_thaw(walk);
  if (has_anchor(walk)) {
    Walk before = *walk;
    walk->may_be_freezing = true;
    Outcome outcome = walk_from_stubs_anchor(walk, cpu_interrupted_at(context));
    if (outcome != WALK_BAD_FRAME) return outcome;
    *walk = before;
  }
  Guesses guesses = {0};
  if (code->kind == CODE_DISPATCH) {
    cpu_guess_from_dispatch(context, &guesses);
  } else if (code_is_safepoint_stub(code)) {
    cpu_guess_from_safepoint(context, code, poll_pc_of(walk), &guesses);
  } else {
    cpu_guess_from_runtime(context, code, &guesses);
  }
  return walk_from_guesses(walk, &guesses, WALK_LOST_IN_STUB);
}

static bool has_java_frames(const Walk *walk) {
  return walk->thread != 0 && (has_anchor(walk) || is_in_java(walk));
}

// Follows native frames, which ended at a position.
static Outcome walk_beneath_native(Walk *walk, const void *context, NativeEnd end, Position at) {
  if (end != (has_java_frames(walk) ? REACHED_GENERATED_CODE : REACHED_ROOT)) {
    push_remark(walk, REMARK_NATIVE_MISSING);
  }
  if (!has_java_frames(walk)) return WALK_COMPLETE;
  Code caller = end == REACHED_GENERATED_CODE ? code_at(at.pc) : (Code){.kind = CODE_UNKNOWN};
  if (caller.kind == CODE_STUB && code_is_continuation_stub(&caller)) return walk_from_thaw(walk);
  if (has_anchor(walk)) return walk_from_anchor(walk);
  // Java code calls the JVM's quick helpers without leaving an anchor.
  Guesses guesses = {.at = {at}, .count = end == REACHED_GENERATED_CODE};
  if (caller.kind == CODE_METHOD) cpu_guess_from_barrier(at, &guesses);
  cpu_guess_from_runtime(context, &(Code){.kind = CODE_NATIVE}, &guesses);
  return walk_from_guesses(walk, &guesses, WALK_LOST_IN_NATIVE);
}

static Outcome walk_generated(Walk *walk, const void *context) {
  Position top = cpu_interrupted_at(context);
  Code code = code_at(top.pc);
  if (walk->thread != 0) {
    if (code.kind == CODE_INTERPRETER) return walk_interpreter(walk, context, top);
    if (code.kind == CODE_METHOD) return walk_compiled(walk, context, &code, top.pc);
  }
  push_address(walk, FRAME_STUB, top.pc);
  if (has_java_frames(walk)) return walk_stub(walk, context, &code);
  push_remark(walk, REMARK_NATIVE_MISSING);
  return WALK_COMPLETE;
}

// The JVM takes signals of its own for null checks and safepoints, so it may be in their handler.
static Outcome walk_interrupted(Walk *walk, const void *context) {
  uintptr_t sp = cpu_interrupted_at(context).sp;
  if (sp > walk->stack_low && sp < walk->stack_high) walk->stack_low = sp;
  for (int signals = 0;; signals++) {
    Position at = cpu_interrupted_at(context);
    if (code_cache_holds(at.pc)) return walk_generated(walk, context);
    NativeEnd end = push_native_frames(walk, &at, context);
    const void *outer = cpu_signal_context(at.sp);
    if (end != REACHED_SIGNAL || signals == MAX_NESTED_SIGNALS ||
        !in_stack(walk, (uintptr_t)outer) || !in_stack(walk, (uintptr_t)outer + CONTEXT_BYTES)) {
      return walk_beneath_native(walk, context, end, at);
    }
    context = outer;
  }
}

static Walk walk_of(uintptr_t thread, Frame *frames) {
  uintptr_t high = load_word(thread + layout.thread_stack_base);
  return (Walk){.frames = frames,
                .thread = thread,
                .stack_low = high - load_word(thread + layout.thread_stack_size),
                .stack_high = high};
}

// The walk's thread is zero unless it is one that can run Java.
static Walk begin_walk(uintptr_t thread, Frame *frames, VirtualThread *owner) {
  if (owner != NULL) owner->java_id = owner->pin[0] = 0;
  if (thread == 0) thread = (uintptr_t)pthread_getspecific(layout.thread_key);
  if (thread == 0 || load_word(thread + layout.thread_jni) != layout.jni_functions) {
    return (Walk){.frames = frames};
  }
  Walk walk = walk_of(thread, frames);
  walk.virtual_thread = continuations_are_readable() ? owner : NULL;
  return walk;
}

static int end_walk(Walk *walk, Outcome outcome) {
  if (outcome == WALK_COMPLETE) return walk->count;
  claim_for_virtual_thread(walk);
  walk->frames[walk->count++] = frame_of(FRAME_BROKEN, outcome);
  return walk->count;
}

int walk_stack(const void *context, int filled, Stack stack, VirtualThread *owner) {
  Walk walk = begin_walk(0, stack, owner);
  walk.count = filled;
  walk.sees_native = true;
  return end_walk(&walk, walk_interrupted(&walk, cpu_outermost_context(context)));
}

int walk_from_outside(uintptr_t thread, Stack stack, VirtualThread *owner) {
  Walk walk = begin_walk(thread, stack, owner);
  if (walk.thread == 0 || is_in_java(&walk)) return -1;
  Pin pin = {0};
  if (walk.virtual_thread != NULL && state_of(&walk) == layout.state_blocked &&
      carrier_waits(walk.thread)) {
    walk.pin = &pin;
  }
  int count = end_walk(&walk, walk_from_anchor(&walk));
  if (walk.pin != NULL && owner->java_id != 0) pin_describe(&pin, owner->pin);
  return count;
}

int walk_unmounted(uintptr_t virtual_thread, Stack stack) {
  Walk walk = {.frames = stack};
  uintptr_t continuation = continuation_of_unmounted(virtual_thread);
  if (continuation == 0) return -1;
  bool has_run = continuation_newest_chunk(continuation) != 0;
  int count = has_run ? end_walk(&walk, push_frozen_frames(&walk, continuation)) : 0;
  return continuation_of_unmounted(virtual_thread) != 0 ? count : -1;
}

int walk_resting_thread(uintptr_t thread, Stack stack) {
  Walk walk = walk_of(thread, stack);
  walk.raw_methods = true;
  walk_from_anchor(&walk);
  return walk.count;
}

uint64_t walk_fingerprint(int depth) {
  Walk walk = begin_walk(0, NULL, NULL);
  if (walk.thread == 0) return 0;
  Position at;
  Outcome outcome = step_to_anchor(&walk, walk.thread + layout.thread_anchor, &at);
  uint64_t hash = depth;
  for (uintptr_t previous_sp = 0; outcome == GO_ON && depth > 0;) {
    if (!in_stack(&walk, at.sp) || at.sp <= previous_sp) return 0;
    previous_sp = at.sp;
    Code code = code_at(at.pc);
    if (code.kind == CODE_METHOD) {
      uintptr_t pc = nmethod_original_pc(&code, at.pc, at.sp);
      hash = hash_mix(hash + pc, nmethod_identity(&code));
      at = cpu_caller_by_size(at, code.frame_bytes);
      depth--;
    } else if (code.kind == CODE_INTERPRETER) {
      InterpreterFrame frame = cpu_interpreter_frame(at);
      hash = hash_mix(hash + frame.bcp, frame.method);
      at = frame.caller;
      depth--;
    } else {
      outcome = step(&walk, &at);
    }
  }
  return outcome == GO_ON || outcome == WALK_COMPLETE ? hash | 1 : 0;
}

bool walker_passes_self_check(Stack scratch) {
  Walk walk = begin_walk(0, scratch, NULL);
  walk.raw_methods = true;
  return walk.thread != 0 && walk_from_anchor(&walk) == WALK_COMPLETE &&
         proves_methods(scratch, walk.count) && proves_compiled_code();
}
