// Where this JVM keeps what the walker reads: offsets of fields, and addresses of static ones.
// Written once by layout_resolve, before any signal can arrive.
#pragma once

#include <jni.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int release;

  // Whether a blob holds offsets in place of addresses, and keeps its tables elsewhere, as from 25.
  bool has_compact_blobs;
  bool frame_complete_is_short;

  intptr_t code_heaps, array_length, array_data, code_low, code_high;
  intptr_t heap_memory, heap_segment_map, heap_segment_shift, space_low, space_high;
  intptr_t block_used, block_size;
  intptr_t interpreter_queue, queue_buffer, queue_limit, call_stub_return;

  intptr_t blob_name, blob_frame_size, blob_frame_complete, blob_code, blob_header_size;
  intptr_t nmethod_method, nmethod_level, nmethod_stubs, nmethod_original_pc;
  intptr_t nmethod_deopt, nmethod_deopt_mh, nmethod_pcs, nmethod_pcs_end, nmethod_scopes;
  intptr_t nmethod_metadata, nmethod_compile_id;
  intptr_t blob_mutable_data, blob_mutable_size, nmethod_immutable_data,
      upcall_frame_data;  // Of compact blobs.
  intptr_t pc_desc_size, pc_desc_offset, pc_desc_scope;

  intptr_t method_const, method_access, const_size, const_pool, const_flags, const_code_size;
  intptr_t const_name, const_signature;
  intptr_t pool_size, pool_holder, pool_length, pool_tags, pool_source_file, byte_array_data;
  // Only estimates need these. The size is VM_ABSENT if any is missing.
  intptr_t pool_cache, cache_calls, first_call_entry, call_entry_size, call_entry_pool_index;
  intptr_t klass_name, symbol_length, symbol_body;

  intptr_t thread_anchor, thread_state, thread_stack_base, thread_stack_size;
  intptr_t thread_poll_pc;  // Or VM_ABSENT.
  int state_in_java, state_in_native, state_blocked;
  intptr_t anchor_sp, anchor_pc, anchor_fp, anchor_size, wrapper_anchor;

  // HotSpot's key for the current Thread, and how to tell a JavaThread: by the JNIEnv inside it.
  pthread_key_t thread_key;
  intptr_t thread_jni;
  uintptr_t jni_functions;
} Layout;

extern Layout layout;

// Returns NULL, or a phrase that says why this JVM cannot be walked. Only walker_prepare calls it.
const char *layout_resolve(JNIEnv *jni, uintptr_t current_thread);
