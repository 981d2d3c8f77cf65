#include "walker/walker.h"

#include <string.h>

#include "guard.h"
#include "hash.h"
#include "hotspot/layout.h"
#include "hotspot/scopes.h"
#include "walker/java_frames.h"

#define THREAD_IN_JAVA 8

// Stubs and entry frames take steps without adding frames.
#define MAX_STEPS (4 * MAX_FRAMES)

static bool in_stack(const Walk *walk, uintptr_t address) {
  return address >= walk->stack_low && address < walk->stack_high && address % WORD == 0;
}

static void push_address(Walk *walk, FrameKind kind, uintptr_t pc) {
  walk->frames[walk->count++] = frame_of(kind, pc);
}

// The frame's own bytecode pointer is saved only at calls, so a running frame has a fresher one.
static Outcome step_interpreted(Walk *walk, Position *at, uintptr_t live_bcp) {
  if (!in_stack(walk, at->fp) || at->fp <= at->sp) return WALK_BAD_FRAME;
  InterpreterFrame frame = cpu_interpreter_frame(*at);
  MethodParts parts;
  if (!method_read(frame.method, &parts)) return WALK_BAD_FRAME;
  int bci = method_bci(&parts, live_bcp);
  *at = frame.caller;
  return push_method(walk, &parts, bci != NO_BCI ? bci : method_bci(&parts, frame.bcp),
                     FRAME_INTERPRETED);
}

// An anchor holds the last Java frame before a thread left Java. An empty one marks the root.
static Outcome step_to_anchor(const Walk *walk, uintptr_t anchor, Position *at) {
  at->sp = load_word(anchor + layout.anchor_sp);
  if (at->sp == 0) return WALK_COMPLETE;
  if (!in_stack(walk, at->sp)) return WALK_BAD_FRAME;
  at->fp = load_word(anchor + layout.anchor_fp);
  at->pc = load_word(anchor + layout.anchor_pc);
  if (at->pc == 0) at->pc = cpu_anchor_pc(at->sp);
  return GO_ON;
}

static Outcome step_entry(const Walk *walk, Position *at) {
  uintptr_t wrapper = cpu_call_wrapper(*at);
  if (!in_stack(walk, at->fp) || at->fp <= at->sp || !in_stack(walk, wrapper) ||
      wrapper <= at->fp) {
    return WALK_BAD_FRAME;
  }
  return step_to_anchor(walk, wrapper + layout.wrapper_anchor, at);
}

static Outcome step(Walk *walk, Position *at) {
  if (at->pc == load_word(layout.call_stub_return)) return step_entry(walk, at);
  Code code = code_at(at->pc);
  switch (code.kind) {
    case CODE_INTERPRETER:
      return step_interpreted(walk, at, 0);
    case CODE_METHOD: {
      uintptr_t pc = nmethod_original_pc(&code, at->pc, at->sp);
      *at = cpu_caller_by_size(*at, code.frame_bytes);
      return push_compiled(walk, &code, pc);
    }
    case CODE_UPCALL:
      if (layout.upcall_frame_data == 0) return WALK_UPCALL;
      return step_to_anchor(walk, at->sp + load_i32(code.blob + layout.upcall_frame_data), at);
    case CODE_STUB:
      if (code_is_continuation_stub(&code)) return WALK_FRAMES_IN_HEAP;
      *at = code.frame_bytes > 0 ? cpu_caller_by_size(*at, code.frame_bytes)
                                 : cpu_caller_by_link(*at);
      return GO_ON;
    default:
      return WALK_BAD_FRAME;
  }
}

// Walks whole frames. Every step must move up the stack, so garbage cannot make it loop.
static Outcome walk_from(Walk *walk, Position at) {
  uintptr_t previous_sp = 0;
  for (int steps = 0; steps < MAX_STEPS; steps++) {
    if (!in_stack(walk, at.sp) || at.sp <= previous_sp) return WALK_BAD_FRAME;
    previous_sp = at.sp;
    Outcome outcome = step(walk, &at);
    if (outcome != GO_ON) return outcome;
  }
  return WALK_TOO_DEEP;
}

static bool has_anchor(const Walk *walk) {
  return load_word(walk->thread + layout.thread_anchor + layout.anchor_sp) != 0;
}

static bool is_in_java(const Walk *walk) {
  return load_i32(walk->thread + layout.thread_state) == THREAD_IN_JAVA;
}

static Outcome walk_from_anchor(Walk *walk) {
  Position at;
  Outcome outcome = step_to_anchor(walk, walk->thread + layout.thread_anchor, &at);
  return outcome == GO_ON ? walk_from(walk, at) : outcome;
}

// Frames found from a wrong guess are taken back, since they may be left over from earlier calls.
static Outcome walk_from_guesses(Walk *walk, const Guesses *guesses, Outcome if_all_fail) {
  int certain = walk->count;
  for (int index = 0; index < guesses->count; index++) {
    Outcome outcome = walk_from(walk, guesses->at[index]);
    if (outcome != WALK_BAD_FRAME) return outcome;
    walk->count = certain;
  }
  return if_all_fail;
}

static Outcome walk_interpreter(Walk *walk, const void *context, Position top) {
  uintptr_t live_bcp;
  if (cpu_interpreter_is_settled(context, &live_bcp)) {
    Outcome outcome = step_interpreted(walk, &top, live_bcp);
    if (outcome == GO_ON) return walk_from(walk, top);
    if (outcome != WALK_BAD_FRAME) return outcome;
  }
  Guesses guesses = {0};
  cpu_guess_from_interpreter(context, &guesses);
  push_address(walk, FRAME_STUB, cpu_interrupted_at(context).pc);
  Outcome outcome = walk_from_guesses(walk, &guesses, WALK_LOST_IN_JAVA);
  // Between two interpreted methods, the time is the cost of the caller's call.
  if (walk->count > 1 && kind_of_frame(walk->frames[1]) == FRAME_INTERPRETED) {
    memmove(walk->frames, walk->frames + 1, --walk->count * sizeof(Frame));
  }
  return outcome;
}

static Outcome walk_compiled(Walk *walk, const void *context, const Code *code, uintptr_t pc) {
  Guesses guesses = {0};
  MethodPart part = cpu_guess_from_compiled(context, code, &guesses);
  Outcome outcome = GO_ON;
  if (part == IN_BODY) {
    outcome = push_compiled(walk, code, pc);
  } else if (!nmethod_is_in_stubs(code, pc)) {
    outcome = push_outermost(walk, code, part == IN_PROLOGUE ? 0 : NO_BCI);
  }
  return outcome == GO_ON ? walk_from_guesses(walk, &guesses, WALK_LOST_IN_JAVA) : outcome;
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
  if (has_anchor(walk)) {
    Outcome outcome = walk_from_stubs_anchor(walk, cpu_interrupted_at(context));
    if (outcome != WALK_BAD_FRAME) return outcome;
    walk->count = 1;
  }
  Guesses guesses = {0};
  if (code->kind == CODE_DISPATCH) {
    cpu_guess_from_dispatch(context, &guesses);
  } else {
    cpu_guess_from_runtime(context, code, &guesses);
  }
  return walk_from_guesses(walk, &guesses, WALK_LOST_IN_STUB);
}

static Outcome walk_native(Walk *walk, const void *context, const Code *code) {
  if (has_anchor(walk)) return walk_from_anchor(walk);
  // Java code calls the JVM's quick helpers without leaving an anchor.
  Guesses guesses = {0};
  cpu_guess_from_runtime(context, code, &guesses);
  return walk_from_guesses(walk, &guesses, WALK_LOST_IN_NATIVE);
}

// The walk's thread is zero unless it is one that can run Java.
static Walk begin_walk(uintptr_t thread, Stack stack) {
  if (thread == 0) thread = (uintptr_t)pthread_getspecific(layout.thread_key);
  if (thread == 0 || load_word(thread + layout.thread_jni) != layout.jni_functions) {
    return (Walk){.frames = stack};
  }
  uintptr_t high = load_word(thread + layout.thread_stack_base);
  return (Walk){stack, 0, thread, high - load_word(thread + layout.thread_stack_size), high, false};
}

static Outcome walk_interrupted(Walk *walk, const void *context) {
  Position top = cpu_interrupted_at(context);
  Code code = code_at(top.pc);
  if (walk->thread != 0) {
    if (top.sp > walk->stack_low && top.sp < walk->stack_high) walk->stack_low = top.sp;
    if (code.kind == CODE_INTERPRETER) return walk_interpreter(walk, context, top);
    if (code.kind == CODE_METHOD) return walk_compiled(walk, context, &code, top.pc);
  }
  push_address(walk, code.kind == CODE_NATIVE ? FRAME_NATIVE : FRAME_STUB, top.pc);
  if (walk->thread == 0 || (!has_anchor(walk) && !is_in_java(walk))) return WALK_COMPLETE;
  return code.kind == CODE_NATIVE ? walk_native(walk, context, &code)
                                  : walk_stub(walk, context, &code);
}

static int end_walk(Walk *walk, Outcome outcome) {
  if (outcome != WALK_COMPLETE) walk->frames[walk->count++] = frame_of(FRAME_BROKEN, outcome);
  return walk->count;
}

int walk_stack(const void *context, Stack stack) {
  Walk walk = begin_walk(0, stack);
  return end_walk(&walk, walk_interrupted(&walk, cpu_outermost_context(context)));
}

int walk_from_outside(uintptr_t thread, Stack stack) {
  Walk walk = begin_walk(thread, stack);
  if (walk.thread == 0 || is_in_java(&walk)) return -1;
  return end_walk(&walk, walk_from_anchor(&walk));
}

int walk_resting_thread(uintptr_t thread, Stack stack) {
  uintptr_t high = load_word(thread + layout.thread_stack_base);
  Walk walk = {stack, 0, thread, high - load_word(thread + layout.thread_stack_size), high, true};
  walk_from_anchor(&walk);
  return walk.count;
}

uint64_t walk_fingerprint(int depth) {
  Walk walk = begin_walk(0, NULL);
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
  Walk walk = begin_walk(0, scratch);
  return walk.thread != 0 && walk_from_anchor(&walk) == WALK_COMPLETE && walk.count > 0;
}
