#include "hotspot/code_cache.h"

#include <string.h>

#include "guard.h"
#include "hotspot/layout.h"
#include "natives.h"

#define FREE_SEGMENT 0xFF
#define MAX_SEGMENT_HOPS 4096
#define MAX_SEARCHED_SEGMENTS 2048

typedef struct {
  uintptr_t low, high_field, segment_map;
  int segment_shift;
} Heap;

static Heap heaps[8];
static int heap_count;
static uintptr_t cache_low, cache_size, interpreter_low, interpreter_size;

void code_cache_init(void) {
  cache_low = load_word(layout.code_low);
  cache_size = load_word(layout.code_high) - cache_low;
  uintptr_t queue = load_word(layout.interpreter_queue);
  interpreter_low = load_word(queue + layout.queue_buffer);
  interpreter_size = load_i32(queue + layout.queue_limit);

  uintptr_t array = load_word(layout.code_heaps);
  int length = load_i32(array + layout.array_length);
  for (heap_count = 0; heap_count < length && heap_count < (int)LENGTH_OF(heaps); heap_count++) {
    uintptr_t heap = load_word(load_word(array + layout.array_data) + heap_count * WORD);
    heaps[heap_count] = (Heap){
        .low = load_word(heap + layout.heap_memory + layout.space_low),
        .high_field = heap + layout.heap_memory + layout.space_high,
        .segment_map = load_word(heap + layout.heap_segment_map + layout.space_low),
        .segment_shift = load_i32(heap + layout.heap_segment_shift) & 31,
    };
  }
}

bool code_cache_holds(uintptr_t pc) {
  return pc - cache_low < cache_size;
}

// A heap's map has a byte per segment: how many segments to go back towards the block's first.
static uintptr_t find_blob(uintptr_t pc) {
  for (const Heap *heap = heaps; heap < heaps + heap_count; heap++) {
    if (pc < heap->low || pc >= load_word(heap->high_field)) continue;
    uintptr_t segment = (pc - heap->low) >> heap->segment_shift;
    for (int hops = 0; hops < MAX_SEGMENT_HOPS; hops++) {
      uint8_t back = load_u8(heap->segment_map + segment);
      if (back == FREE_SEGMENT || back > segment) return 0;
      if (back == 0) {
        uintptr_t block = heap->low + (segment << heap->segment_shift);
        return load_u8(block + layout.block_used) ? block + layout.block_size : 0;
      }
      segment -= back;
    }
  }
  return 0;
}

static bool starts_with(uint64_t text, const char prefix[static 8]) {
  return memcmp(&text, prefix, sizeof text) == 0;
}

// Before 25 only its name tells what a blob is.
static CodeKind kind_of(uint64_t name) {
  if (starts_with(name, "nmethod") || starts_with(name, "native nmethod")) return CODE_METHOD;
  if (starts_with(name, "vtable chunks") || starts_with(name, "I2C/C2I adapters") ||
      starts_with(name, "MethodHandles adapters") || starts_with(name, "InlineCacheBuffer")) {
    return CODE_DISPATCH;
  }
  if (starts_with(name, "upcall_stub")) return CODE_UPCALL;
  return name == 0 ? CODE_UNKNOWN : CODE_STUB;
}

Code code_at(uintptr_t pc) {
  if (!code_cache_holds(pc)) return (Code){.kind = CODE_NATIVE};
  if (pc - interpreter_low < interpreter_size) return (Code){.kind = CODE_INTERPRETER};
  uintptr_t blob = find_blob(pc);
  if (blob == 0) return (Code){.kind = CODE_UNKNOWN};

  uint64_t name = load_bytes(load_word(blob + layout.blob_name));
  Code code = {
      .kind = kind_of(name), .is_wrapper = starts_with(name, "native nmethod"), .blob = blob};
  intptr_t frame_words = load_i32(blob + layout.blob_frame_size);
  code.frame_bytes = frame_words > 0 ? frame_words * WORD : 0;
  if (!layout.has_compact_blobs) {
    code.begin = load_word(blob + layout.blob_code);
    code.frame_complete = code.begin + load_i32(blob + layout.blob_frame_complete);
  } else {
    code.begin = blob + load_i32(blob + layout.blob_code);
    int32_t complete = load_i32(blob + layout.blob_frame_complete);
    code.frame_complete =
        code.begin + (layout.frame_complete_is_short ? (int16_t)complete : complete);
  }
  return code;
}

int code_cache_methods(Code *found, int room) {
  int count = 0;
  for (const Heap *heap = heaps; heap < heaps + heap_count; heap++) {
    // One heap has mostly getters at first, so each gives its share.
    int limit = count + room / heap_count;
    uintptr_t segments = (load_word(heap->high_field) - heap->low) >> heap->segment_shift;
    for (uintptr_t at = 0; at < segments && at < MAX_SEARCHED_SEGMENTS && count < limit; at++) {
      uint8_t back = load_u8(heap->segment_map + at);
      if (back == FREE_SEGMENT) break;
      if (back != 0) continue;
      Code code = code_at(heap->low + (at << heap->segment_shift));
      if (code.kind == CODE_METHOD && !code.is_wrapper) found[count++] = code;
    }
  }
  return count;
}

// The blob is "StubRoutines (continuation stubs)", with small differences between releases.
bool code_is_continuation_stub(const Code *code) {
  uintptr_t name = load_word(code->blob + layout.blob_name);
  return starts_with(load_bytes(name + strlen("StubRoutines (")), "continuation");
}

bool code_is_safepoint_stub(const Code *code) {
  return code->kind == CODE_STUB &&
         starts_with(load_bytes(load_word(code->blob + layout.blob_name)), "SafepointBlob");
}
