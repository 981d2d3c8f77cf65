#include "sampler/samples.h"

#include "natives.h"
#include "requests/context_slots.h"

// A record is the time, (signals << 32 | this flag | kernel id), then the frames. With the flag, a
// virtual thread's Java id, how many words its texts take, and those come before the frames.
#define IS_VIRTUAL (1U << 31)
// With this one, a Context comes just before the frames.
#define HAS_CONTEXT (1U << 30)

bool samples_publish(RecordType type, int64_t time, int tid, uint32_t signals, const Frame *frames,
                     int count, const VirtualThread *owner) {
  bool is_virtual = owner != NULL && owner->java_id != 0;
  const char *texts[] = {is_virtual ? owner->name : "", is_virtual ? owner->pin : ""};
  uint32_t text_words = ring_text_words(texts, LENGTH_OF(texts));
  Context context;
  int context_words = context_of(tid, is_virtual ? owner->java_id : 0, context);
  uint32_t words = (is_virtual ? 4 + text_words : 2) + context_words + count;
  uint64_t start;
  if (!ring_reserve(type, words, &start)) return false;
  ring_put(start, time);
  ring_put(start + 1, (uint64_t)signals << 32 | (is_virtual ? IS_VIRTUAL : 0) |
                          (context_words > 0 ? HAS_CONTEXT : 0) | tid);
  if (is_virtual) {
    ring_put(start + 2, owner->java_id);
    ring_put(start + 3, text_words);
    ring_put_texts(start + 4, texts, LENGTH_OF(texts));
  }
  ring_put_words(start + words - count - context_words, context, context_words);
  ring_put_words(start + words - count, frames, count);
  ring_commit(start, type, words);
  return true;
}
