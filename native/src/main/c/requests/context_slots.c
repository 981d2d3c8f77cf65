// The class ContextSlots documents the natives and the layout.
#include "requests/context_slots.h"

#include <stdatomic.h>
#include <stdbool.h>

#include "natives.h"

#define WAYS 8
#define SLOTS (1 << 15)

// Never freed, since a thread may still write as a recording ends. Unused pages cost no memory.
static struct {
  _Atomic int64_t keys[SLOTS];
  _Atomic uint64_t contexts[SLOTS][CONTEXT_WORDS];
} table __attribute__((aligned(64)));
static _Atomic bool is_open;

int context_of(int kernel_id, int64_t virtual_java_id, Context to) {
  int64_t key = virtual_java_id != 0 ? virtual_java_id : -kernel_id;
  int first = ((uint64_t)key * WAYS) & (SLOTS - 1);
  for (int slot = first; is_open && slot < first + WAYS; slot++) {
    // An empty one may be that of an ended thread, whose kernel id is in use again.
    if (table.keys[slot] == key && table.contexts[slot][0] != 0) {
      for (int word = 0; word < CONTEXT_WORDS; word++) to[word] = table.contexts[slot][word];
      return CONTEXT_WORDS;
    }
  }
  return 0;
}

static jlong open_slots(STATIC_NATIVE) {
  for (int slot = 0; slot < SLOTS; slot++) {
    if (table.keys[slot] != 0) {
      table.contexts[slot][0] = 0;
      table.keys[slot] = 0;
    }
  }
  is_open = true;
  return (uintptr_t)&table;
}

static void close_slots(STATIC_NATIVE) {
  is_open = false;
}

static const JNINativeMethod slot_methods[] = {
    {"open", "()J", open_slots},
    {"close", "()V", close_slots},
};
BIND_NATIVES("dev/borescope/internal/agent/requests/tracking/ContextSlots", slot_methods);
