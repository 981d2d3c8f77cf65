// Says which methods, inlined ones included, a place in compiled code belongs to. Signal-safe.
#pragma once

#include "hotspot/code_cache.h"

// One method of an inlining chain. The chain runs from the innermost to the compiled one.
typedef struct {
  uintptr_t method;
  int bci;
  uint32_t caller;  // The offset of the caller's scope; zero at the outermost.
} Scope;

uintptr_t nmethod_method(const Code *code);

// Differs for every nmethod that there has been, though one may take another's address.
uint64_t nmethod_identity(const Code *code);

bool nmethod_is_optimised(const Code *code);

// Whether the address lies past the method's own code, among its stubs for calls and handlers.
bool nmethod_is_in_stubs(const Code *code, uintptr_t pc);

// Deoptimisation redirects a frame's return address. This gives the real one, or pc unchanged.
uintptr_t nmethod_original_pc(const Code *code, uintptr_t pc, uintptr_t sp);

// The offset of the innermost scope of the instruction that ends at pc, or zero if there is none.
uint32_t scope_offset_at(const Code *code, uintptr_t pc);

Scope scope_read(const Code *code, uint32_t offset);
