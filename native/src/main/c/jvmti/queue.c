#include "jvmti/queue.h"

#include <stdlib.h>
#include <string.h>

#include "jvmti/bridge.h"
#include "linux.h"

// One collection can free a million tagged objects, and each takes a record.
#define MAX_CAPACITY (32 << 20)
#define FIRST_CAPACITY 4096

// Java copies this much at a time, so that a burst of events is not a burst in the Java heap.
#define BATCH_LENGTH (64 << 10)

static Queue *lock(jlong handle) {
  Queue *queue = environment_queue(handle);
  pthread_mutex_lock(&queue->lock);
  return queue;
}

static void unlock(Queue **queue) {
  pthread_mutex_unlock(&(*queue)->lock);
}

#define LOCKED __attribute__((cleanup(unlock)))

static bool wants(const Queue *queue, jlong handle, jint event) {
  return queue->owner == handle && (queue->wanted >> (event % 64) & 1);
}

jboolean queue_wants(jlong handle, jint event) {
  LOCKED Queue *queue = lock(handle);
  return wants(queue, handle, event);
}

static bool make_room(Queue *queue, size_t length) {
  size_t capacity = queue->capacity == 0 ? FIRST_CAPACITY : queue->capacity;
  while (capacity < queue->length + length) capacity *= 2;
  if (capacity == queue->capacity) return true;
  char *records = capacity > MAX_CAPACITY ? NULL : realloc(queue->records, capacity);
  if (records == NULL) return false;
  queue->records = records;
  queue->capacity = capacity;
  return true;
}

void queue_add(jlong handle, jint event, jlong value, const void *payload, size_t payload_length) {
  LOCKED Queue *queue = lock(handle);
  if (!wants(queue, handle, event)) return;
  QueueRecord record = {event, payload_length, clock_nanos(CLOCK_MONOTONIC), value};
  if (!make_room(queue, sizeof record + payload_length)) {
    queue->lost++;
    return;
  }
  if (queue->length == 0) pthread_cond_broadcast(&queue->changed);
  memcpy(queue->records + queue->length, &record, sizeof record);
  queue->length += sizeof record;
  if (payload_length > 0) memcpy(queue->records + queue->length, payload, payload_length);
  queue->length += payload_length;
}

void queue_close(Queue *queue) {
  pthread_mutex_lock(&queue->lock);
  free(queue->records);
  queue->records = NULL;
  queue->owner = queue->wanted = queue->lost = queue->length = queue->capacity = 0;
  queue->busy = false;
  pthread_cond_broadcast(&queue->changed);
  pthread_mutex_unlock(&queue->lock);
}

// Java does not call this once it has begun to close the environment.
FUNCTION(void, queueEvents, "(JJ)V", jlong wanted) {
  LOCKED Queue *queue = lock(handle);
  queue->owner = handle;
  queue->wanted = wanted;
}

FUNCTION(jlong, lostEvents, "(J)J") {
  LOCKED Queue *queue = lock(handle);
  return queue->owner == handle ? queue->lost : 0;
}

FUNCTION(jboolean, isQueueIdle, "(J)Z") {
  LOCKED Queue *queue = lock(handle);
  return queue->owner != handle || (queue->length == 0 && !queue->busy);
}

// Waits for records and takes them all. Returns NULL once the environment is closed.
static char *take_all(jlong handle, size_t *length) {
  LOCKED Queue *queue = lock(handle);
  if (queue->owner == handle) queue->busy = false;
  while (queue->owner == handle && queue->length == 0) {
    pthread_cond_wait(&queue->changed, &queue->lock);
  }
  if (queue->owner != handle) return NULL;
  char *records = queue->records;
  *length = queue->length;
  queue->records = NULL;
  queue->length = queue->capacity = 0;
  queue->busy = true;
  return records;
}

static void count_lost(jlong handle, jlong count) {
  LOCKED Queue *queue = lock(handle);
  if (queue->owner == handle) queue->lost += count;
}

// Passes batches of whole records to reader.deliver until the environment is closed.
FUNCTION(void, readQueue, "(J" OBJECT ")V", jobject reader) {
  jclass type = (*jni)->GetObjectClass(jni, reader);
  jmethodID await_room = (*jni)->GetMethodID(jni, type, "awaitRoom", "(Z)V");
  if (await_room == NULL) return;
  jmethodID deliver = (*jni)->GetMethodID(jni, type, "deliver", "([B)V");
  jboolean failed = false;
  size_t length;
  for (char *records; deliver != NULL && (records = take_all(handle, &length)); free(records)) {
    for (size_t start = 0, end = 0; start < length; start = end) {
      jlong count = 0;
      for (QueueRecord record; end < length && end - start < BATCH_LENGTH; count++) {
        memcpy(&record, records + end, sizeof record);
        end += sizeof record + record.payload_length;
      }
      (*jni)->CallVoidMethod(jni, reader, await_room, failed);
      jbyteArray batch =
          (*jni)->ExceptionCheck(jni) ? NULL : new_bytes(jni, end - start, records + start);
      if (batch != NULL) (*jni)->CallVoidMethod(jni, reader, deliver, batch);
      failed = (*jni)->ExceptionCheck(jni);
      if (failed) {
        (*jni)->ExceptionClear(jni);
        count_lost(handle, count);
      }
      (*jni)->DeleteLocalRef(jni, batch);
    }
  }
}
