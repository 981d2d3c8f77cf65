// Says what generated code lies at an address. Signal-safe, and safe on any address.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  CODE_NATIVE,  // Outside the code cache.
  CODE_UNKNOWN,
  CODE_INTERPRETER,
  CODE_METHOD,
  CODE_DISPATCH,  // Frameless code between two Java methods: virtual calls and adapters.
  CODE_UPCALL,    // Where native code enters Java through the foreign function API.
  CODE_STUB,
} CodeKind;

typedef struct Code {
  CodeKind kind;
  bool is_wrapper;  // Whether it is a native method's.
  uintptr_t blob;
  uintptr_t begin;
  uintptr_t frame_complete;  // The first address at which the frame is whole.
  intptr_t frame_bytes;      // With the return address; zero if there is no fixed size.
} Code;

// Notes the bounds that never move. Call once, after layout_resolve.
void code_cache_init(void);

bool code_cache_holds(uintptr_t pc);

Code code_at(uintptr_t pc);

// Finds some compiled methods, any of which may be half made or half freed. Returns how many.
int code_cache_methods(Code *found, int room);

// Whether the code is among the stubs that bring a virtual thread's frames back from the heap.
bool code_is_continuation_stub(const Code *code);

// Whether it is one of the stubs in which compiled code stops when the JVM asks it to.
bool code_is_safepoint_stub(const Code *code);
