#include "hotspot/scopes.h"

#include "hash.h"
#include "hotspot/compressed.h"

#define OPTIMISED_LEVEL 4

static uintptr_t from_offset(uintptr_t base, const Code *code, intptr_t field) {
  return base + load_i32(code->blob + field);
}

// A field that held an address before 25, and has held an offset from base since.
static uintptr_t address_in(const Code *code, intptr_t field, uintptr_t base) {
  return layout.release < 25 ? load_word(code->blob + field) : from_offset(base, code, field);
}

// From 25 the tables lie outside the code cache.
static uintptr_t tables_base(const Code *code, intptr_t field) {
  return layout.release < 25 ? code->blob : load_word(code->blob + field);
}

uintptr_t nmethod_method(const Code *code) {
  return load_word(code->blob + layout.nmethod_method);
}

uint64_t nmethod_identity(const Code *code) {
  return hash_mix(code->blob, (uint64_t)load_i32(code->blob + layout.nmethod_compile_id) << 32);
}

bool nmethod_is_optimised(const Code *code) {
  return load_u8(code->blob + layout.nmethod_level) == OPTIMISED_LEVEL;
}

bool nmethod_is_in_stubs(const Code *code, uintptr_t pc) {
  uintptr_t stubs = from_offset(code->blob, code, layout.nmethod_stubs);
  return stubs > code->begin && pc >= stubs;
}

uintptr_t nmethod_original_pc(const Code *code, uintptr_t pc, uintptr_t sp) {
  if (pc != address_in(code, layout.nmethod_deopt, code->blob) &&
      pc != address_in(code, layout.nmethod_deopt_mh, code->blob)) {
    return pc;
  }
  return load_part(from_offset(sp, code, layout.nmethod_original_pc));
}

Scope scope_read(const Code *code, uint32_t offset) {
  uintptr_t tables = tables_base(code, layout.nmethod_immutable_data);
  uintptr_t cursor = address_in(code, layout.nmethod_scopes, tables) + offset;
  uintptr_t metadata =
      from_offset(tables_base(code, layout.blob_mutable_data), code, layout.nmethod_metadata);
  Scope scope;
  uint32_t caller = next_unsigned(&cursor);
  // A caller is written before its callee, so a chain that does not go back is garbage.
  scope.caller = caller < offset ? caller : 0;
  scope.method = load_part(metadata + ((uintptr_t)next_unsigned(&cursor) - 1) * WORD);
  scope.bci = (int)next_unsigned(&cursor) - 1;
  return scope;
}

// A PcDesc describes the code that ends at its offset. For an interrupted frame that is the
// instruction just finished, which is the one that the CPU was waiting for.
uint32_t scope_offset_at(const Code *code, uintptr_t pc) {
  uintptr_t tables = tables_base(code, layout.nmethod_immutable_data);
  uintptr_t first = from_offset(tables, code, layout.nmethod_pcs);
  intptr_t count =
      (intptr_t)(from_offset(tables, code, layout.nmethod_pcs_end) - first) / layout.pc_desc_size;
  intptr_t low = 0, high = count;
  while (low < high) {
    intptr_t middle = (low + high) / 2;
    int32_t offset = load_i32(first + middle * layout.pc_desc_size + layout.pc_desc_offset);
    if (offset < (intptr_t)(pc - code->begin)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < count ? load_i32(first + low * layout.pc_desc_size + layout.pc_desc_scope) : 0;
}
