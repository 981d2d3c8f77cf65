#include "walker/java_frames.h"

#include "hash.h"
#include "hotspot/scopes.h"
#include "walker/frame_memo.h"
#include "walker/method_names.h"

Outcome push_method(Walk *walk, const MethodParts *parts, int bci, FrameKind kind) {
  if (walk->count == MAX_FRAMES) return WALK_TOO_DEEP;
  if (walk->raw_methods) {
    walk->frames[walk->count++] = frame_of(kind, parts->method);
    return GO_ON;
  }
  uint64_t key;
  Outcome outcome = method_names_publish(parts, &key);
  if (outcome != WALK_COMPLETE) return outcome;
  if (kind != FRAME_INLINED && method_is_native(parts)) kind = FRAME_NATIVE_METHOD;
  uint16_t line = method_line(parts, bci);
  walk->frames[walk->count++] = frame_of(kind, key << FRAME_LINE_BITS | line);
  return GO_ON;
}

static Outcome push_scope(Walk *walk, const Code *code, Scope scope) {
  MethodParts parts;
  if (!method_read(scope.method, &parts)) return WALK_BAD_FRAME;
  FrameKind outermost = nmethod_is_optimised(code) ? FRAME_C2 : FRAME_C1;
  return push_method(walk, &parts, scope.bci, scope.caller != 0 ? FRAME_INLINED : outermost);
}

Outcome push_outermost(Walk *walk, const Code *code, int bci) {
  return push_scope(walk, code, (Scope){.method = nmethod_method(code), .bci = bci});
}

// A place is first the pc and then each caller's scope offset, which is lower than any address.
Outcome push_compiled(Walk *walk, const Code *code, uintptr_t pc) {
  if (pc < code->frame_complete) return push_outermost(walk, code, 0);
  uint64_t compilation = hash_mix(nmethod_identity(code), method_names_epoch());
  Memo memo;
  for (uint64_t place = pc; place != 0; place = memo.caller_scope) {
    if (walk->count == MAX_FRAMES) return WALK_TOO_DEEP;
    if (!walk->raw_methods && memo_recall(compilation, place, &memo)) {
      walk->frames[walk->count++] = memo.frame;
      continue;
    }
    uint32_t offset = place == pc ? scope_offset_at(code, pc) : place;
    if (offset == 0) return push_outermost(walk, code, NO_BCI);
    Scope scope = scope_read(code, offset);
    Outcome outcome = push_scope(walk, code, scope);
    if (outcome != GO_ON) return outcome;
    memo = (Memo){walk->frames[walk->count - 1], scope.caller};
    if (!walk->raw_methods) memo_keep(compilation, place, memo);
  }
  return GO_ON;
}
