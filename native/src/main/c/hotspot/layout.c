#include "hotspot/layout.h"

#include <stdio.h>
#include <unistd.h>

#include "hotspot/vm_structs.h"

Layout layout;

static char first_missing[160];

static intptr_t required(intptr_t value, const char *type, const char *member) {
  if (value == VM_ABSENT && first_missing[0] == '\0') {
    snprintf(first_missing, sizeof first_missing, "this JVM does not describe %s::%s", type,
             member);
  }
  return value;
}

static intptr_t field(const char *type, const char *name) {
  return required(vm_field(type, name), type, name);
}

// For a field that a later release renamed or merged into another.
static intptr_t field_or(const char *type, const char *name, const char *later_name) {
  intptr_t offset = vm_field(type, name);
  return offset != VM_ABSENT ? offset : field(type, later_name);
}

static intptr_t constant(const char *name) {
  return required(vm_constant(name), "JavaThreadState", name);
}

static intptr_t size_of(const char *type) {
  return required(vm_size_of(type), type, "size");
}

static void resolve_code_cache(void) {
  layout.code_heaps = field("CodeCache", "_heaps");
  layout.code_low = field("CodeCache", "_low_bound");
  layout.code_high = field("CodeCache", "_high_bound");
  layout.array_length = field("GrowableArrayBase", "_len");
  layout.array_data = field("GrowableArray<int>", "_data");
  layout.heap_memory = field("CodeHeap", "_memory");
  layout.heap_segment_map = field("CodeHeap", "_segmap");
  layout.heap_segment_shift = field("CodeHeap", "_log2_segment_size");
  layout.space_low = field("VirtualSpace", "_low");
  layout.space_high = field("VirtualSpace", "_high");
  layout.block_used = field("HeapBlock::Header", "_used");
  layout.block_size = size_of("HeapBlock");
  layout.interpreter_queue = field("AbstractInterpreter", "_code");
  layout.queue_buffer = field("StubQueue", "_stub_buffer");
  layout.queue_limit = field("StubQueue", "_buffer_limit");
  layout.call_stub_return = field("StubRoutines", "_call_stub_return_address");
}

static void resolve_blobs(void) {
  layout.blob_name = field("CodeBlob", "_name");
  layout.blob_frame_size = field("CodeBlob", "_frame_size");
  layout.blob_frame_complete = field("CodeBlob", "_frame_complete_offset");
  layout.nmethod_level = field("nmethod", "_comp_level");
  layout.nmethod_compile_id = field("nmethod", "_compile_id");
  layout.nmethod_stubs = field("nmethod", "_stub_offset");
  layout.nmethod_original_pc = field("nmethod", "_orig_pc_offset");
  layout.nmethod_pcs = field("nmethod", "_scopes_pcs_offset");
  layout.pc_desc_size = size_of("PcDesc");
  layout.pc_desc_offset = field("PcDesc", "_pc_offset");
  layout.pc_desc_scope = field("PcDesc", "_scope_decode_offset");
  layout.has_compact_blobs = vm_field("CodeBlob", "_code_begin") == VM_ABSENT;
  if (!layout.has_compact_blobs) {
    layout.blob_header_size = field("CodeBlob", "_header_size");
    layout.blob_code = field("CodeBlob", "_code_begin");
    layout.nmethod_method = field("CompiledMethod", "_method");
    layout.nmethod_deopt = field("CompiledMethod", "_deopt_handler_begin");
    layout.nmethod_deopt_mh = field("CompiledMethod", "_deopt_mh_handler_begin");
    layout.nmethod_scopes = field("CompiledMethod", "_scopes_data_begin");
    layout.nmethod_pcs_end = field("nmethod", "_dependencies_offset");
    layout.nmethod_metadata = field("nmethod", "_metadata_offset");
  } else {
    layout.blob_code = field("CodeBlob", "_code_offset");
    layout.nmethod_method = field("nmethod", "_method");
    layout.nmethod_deopt =
        field_or("nmethod", "_deopt_handler_offset", "_deopt_handler_entry_offset");
    layout.nmethod_deopt_mh =
        field_or("nmethod", "_deopt_mh_handler_offset", "_deopt_handler_entry_offset");
    layout.nmethod_scopes = field("nmethod", "_scopes_data_offset");
    layout.nmethod_pcs_end = layout.nmethod_scopes;
    layout.nmethod_metadata = field("CodeBlob", "_relocation_size");
    layout.blob_mutable_data = field("CodeBlob", "_mutable_data");
    layout.blob_mutable_size = field("CodeBlob", "_mutable_data_size");
    layout.nmethod_immutable_data = field("nmethod", "_immutable_data");
    layout.upcall_frame_data = field("UpcallStub", "_frame_data_offset");
    layout.frame_complete_is_short = field("CodeBlob", "_kind") - layout.blob_frame_complete == 2;
  }
}

static void resolve_methods(void) {
  layout.method_const = field("Method", "_constMethod");
  layout.method_access = field("Method", "_access_flags");
  layout.const_size = size_of("ConstMethod");
  layout.const_pool = field("ConstMethod", "_constants");
  layout.const_flags = field_or("ConstMethod", "_flags", "_flags._flags");
  layout.const_code_size = field("ConstMethod", "_code_size");
  layout.const_name = field("ConstMethod", "_name_index");
  layout.const_signature = field("ConstMethod", "_signature_index");
  layout.pool_size = size_of("ConstantPool");
  layout.pool_holder = field("ConstantPool", "_pool_holder");
  layout.pool_length = field("ConstantPool", "_length");
  layout.pool_tags = field("ConstantPool", "_tags");
  layout.pool_source_file = field("ConstantPool", "_source_file_name_index");
  layout.byte_array_data = field("Array<u1>", "_data");
  layout.klass_name = field("Klass", "_name");
  layout.symbol_length = field("Symbol", "_length");
  layout.symbol_body = field("Symbol", "_body");
}

// From JDK 22 the entries for calls have an array of their own, and before they follow the cache.
static void resolve_calls(void) {
  layout.pool_cache = vm_field("ConstantPool", "_cache");
  layout.cache_calls = vm_field("ConstantPoolCache", "_resolved_method_entries");
  bool follow = layout.cache_calls == VM_ABSENT;
  const char *entry = follow ? "ConstantPoolCacheEntry" : "ResolvedMethodEntry";
  layout.first_call_entry =
      follow ? vm_size_of("ConstantPoolCache") : vm_field("Array<ResolvedMethodEntry>", "_data[0]");
  layout.call_entry_pool_index = vm_field(entry, follow ? "_indices" : "_cpool_index");
  bool is_whole = (layout.pool_cache | layout.first_call_entry | layout.call_entry_pool_index) >= 0;
  layout.call_entry_size = is_whole ? vm_size_of(entry) : VM_ABSENT;
}

static void resolve_threads(void) {
  layout.thread_anchor = field("JavaThread", "_anchor");
  layout.thread_state = field("JavaThread", "_thread_state");
  layout.thread_stack_base = field("JavaThread", "_stack_base");
  layout.thread_stack_size = field("JavaThread", "_stack_size");
  layout.thread_poll_pc = vm_field("JavaThread", "_saved_exception_pc");
  layout.state_in_java = constant("_thread_in_Java");
  layout.state_in_native = constant("_thread_in_native");
  layout.state_blocked = constant("_thread_blocked");
  layout.anchor_sp = field("JavaFrameAnchor", "_last_Java_sp");
  layout.anchor_pc = field("JavaFrameAnchor", "_last_Java_pc");
  layout.anchor_fp = field("JavaFrameAnchor", "_last_Java_fp");
  layout.anchor_size = size_of("JavaFrameAnchor");
  layout.wrapper_anchor = field("JavaCallWrapper", "_anchor");
}

// HotSpot keeps the current thread under a pthread key for its own signal handlers.
static bool find_thread_key(JNIEnv *jni, uintptr_t thread) {
  layout.thread_jni = (uintptr_t)jni - thread;
  layout.jni_functions = (uintptr_t)*jni;
  pthread_key_t keys = sysconf(_SC_THREAD_KEYS_MAX);
  for (pthread_key_t key = 0; thread != 0 && key < keys; key++) {
    if ((uintptr_t)pthread_getspecific(key) == thread) {
      layout.thread_key = key;
      return true;
    }
  }
  return false;
}

const char *layout_resolve(JNIEnv *jni, uintptr_t current_thread) {
  intptr_t release = field("Abstract_VM_Version", "_vm_major_version");
  if (release == VM_ABSENT) return first_missing;
  layout.release = *(const int *)release;
  resolve_code_cache();
  resolve_blobs();
  resolve_methods();
  resolve_calls();
  resolve_threads();
  if (first_missing[0] != '\0') return first_missing;
  return find_thread_key(jni, current_thread) ? NULL : "this JVM hides its current thread";
}
