#include "walker/frozen_frames.h"

#include "guard.h"
#include "hotspot/continuations.h"
#include "hotspot/heap_objects.h"
#include "hotspot/scopes.h"
#include "walker/java_frames.h"

// A chunk may be empty, so frames alone do not bound a chain that is garbage.
#define MAX_CHUNKS MAX_FRAMES

// Frames lie as on a stack, but a link to another place in the chunk counts words from its own
// frame. A compiled frame's own sp is above the one that an interpreted callee extended it to.
typedef struct {
  uintptr_t sp, own_sp, end;
  uintptr_t method, site;  // Of the frame that was just passed.
} Cursor;

static uintptr_t follow_link(uintptr_t base, int slot) {
  return base + (intptr_t)load_slot(base, slot) * WORD;
}

static Outcome pass_interpreted(Walk *walk, Cursor *at) {
  const InterpreterSlots *slots = &cpu_interpreter_slots;
  uintptr_t fp = follow_link(at->sp - 2 * WORD, 0);
  MethodParts parts;
  if (fp <= at->sp || fp >= at->end || !method_read(load_slot(fp, slots->method), &parts)) {
    return WALK_BAD_FRAME;
  }
  at->method = parts.method;
  at->site = load_slot(fp, slots->bcp);
  bool is_last = follow_link(fp, slots->locals) + WORD >= at->end;
  at->sp = is_last ? at->end : fp + 2 * WORD;
  at->own_sp = follow_link(fp, slots->sender_sp);
  int bci = method_bci(&parts, at->site);
  if (bci == NO_BCI && !method_is_native(&parts)) return WALK_BAD_FRAME;
  return push_method(walk, &parts, bci, FRAME_INTERPRETED);
}

static Outcome pass_frame(Walk *walk, Cursor *at) {
  uintptr_t pc = cpu_return_address(at->sp - WORD);
  Code code = code_at(pc);
  if (code.kind == CODE_INTERPRETER) return pass_interpreted(walk, at);
  if (code.frame_bytes == 0 || at->own_sp < at->sp) return WALK_BAD_FRAME;
  uintptr_t own_sp = at->own_sp, next = own_sp + code.frame_bytes;
  at->sp = at->own_sp = next >= at->end - 2 * WORD ? at->end : next;
  // From JDK 24 a thread can be frozen in the stub through which it was entering a monitor.
  if (code.kind != CODE_METHOD) return code.kind == CODE_STUB ? GO_ON : WALK_BAD_FRAME;
  at->method = nmethod_method(&code);
  at->site = nmethod_original_pc(&code, pc, own_sp);
  return push_calling(walk, &code, at->site);
}

// While a thread is being frozen, the frames on its stack come to be in the heap as well. The heap
// then begins where the stack does, which a thread that runs on could only do in a recursion.
static Outcome drop_doubles(Walk *walk, int first_frozen) {
  if (!walk->is_yielding) return WALK_FRAMES_IN_HEAP;
  int count = walk->count - first_frozen;
  for (int index = 0; index < count; index++) {
    walk->frames[walk->top_index + index] = walk->frames[first_frozen + index];
  }
  walk->count = walk->top_index + count;
  return GO_ON;
}

static Outcome pass_chunks(Walk *walk, uintptr_t continuation) {
  int first_frozen = walk->count;
  Cursor at = {0};
  uintptr_t address = continuation_newest_chunk(continuation), first_site = 0;
  for (int chunks = 0; address != 0; chunks++) {
    Chunk chunk = chunk_read(address);
    if (chunk.sp == 0 || chunks == MAX_CHUNKS) return WALK_BAD_FRAME;
    at.sp = at.own_sp = chunk.sp;
    at.end = chunk.end;
    while (at.sp < at.end) {
      Outcome outcome = pass_frame(walk, &at);
      if (outcome != GO_ON) return outcome;
      if (first_site == 0) first_site = at.site;
    }
    address = chunk.parent;
  }
  if (!method_is(at.method, CONTINUATION, "enter")) return WALK_BAD_FRAME;
  bool may_be_doubled = first_site == walk->top_site && walk->may_be_freezing;
  return may_be_doubled ? drop_doubles(walk, first_frozen) : GO_ON;
}

Outcome push_frozen_frames(Walk *walk, uintptr_t continuation) {
  int certain = walk->count;
  uint64_t stamp = heap_stamp();
  Outcome outcome = stamp == 0 ? WALK_BAD_FRAME : pass_chunks(walk, continuation);
  if (heap_stamp() != stamp) outcome = WALK_BAD_FRAME;
  if (outcome == GO_ON) return WALK_COMPLETE;
  if (outcome == WALK_TOO_DEEP) return outcome;
  if (walk->count > certain) walk->count = certain;
  return outcome == WALK_BUFFER_FULL ? outcome : WALK_FRAMES_IN_HEAP;
}

bool name_owner(Walk *walk, uintptr_t virtual_thread) {
  VirtualThread *owner = walk->virtual_thread;
  int64_t id = thread_java_id(virtual_thread);
  bool is_sound =
      id > 0 && string_copy(thread_name_string(virtual_thread), owner->name, MAX_NAME_CHARS);
  owner->java_id = is_sound ? id : 0;
  return is_sound;
}
