// Says which methods, inlined ones included, a place in compiled code belongs to. Signal-safe.
#pragma once

#include "hotspot/code_cache.h"

// One method of an inlining chain. The chain runs from the innermost to the compiled one.
typedef struct {
  uintptr_t method;
  int bci;
  uint32_t caller;  // Zero at the outermost.
  uintptr_t data, metadata;
} Scope;

uintptr_t nmethod_method(const Code *code);

bool nmethod_is_optimised(const Code *code);

// Whether the address lies past the method's own code, among its stubs for calls and handlers.
bool nmethod_is_in_stubs(const Code *code, uintptr_t pc);

// Deoptimisation redirects a frame's return address. This gives the real one, or pc unchanged.
uintptr_t nmethod_original_pc(const Code *code, uintptr_t pc, uintptr_t sp);

// Finds the innermost scope of the instruction that ends at pc. False if there is none.
bool scope_at(const Code *code, uintptr_t pc, Scope *scope);

// Moves to the caller's scope. False at the outermost.
bool scope_to_caller(Scope *scope);
