// Holds the events that arrive where Java may not run, until a Java thread takes them. Its lock is
// never held across a call into the JVM, so the collector can take it at a safepoint.
#pragma once

#include <jni.h>
#include <pthread.h>

// The start of a record, as QueueReader reads it. The payload follows.
typedef struct {
  jint event;
  jint payload_length;
  jlong nanos;  // as System.nanoTime counts
  jlong value;
} QueueRecord;

typedef struct {
  pthread_mutex_t lock;
  pthread_cond_t changed;
  jlong owner;   // the environment's handle; 0 until Java reads the queue
  jlong wanted;  // bit (event % 64) is set for each event that has a listener
  jlong lost;
  jboolean busy;  // whether the reader has records that it has not yet delivered
  char *records;
  size_t length, capacity;
} Queue;

jboolean queue_wants(jlong handle, jint event);

// Copies an event, or counts it as lost if the queue is full.
void queue_add(jlong handle, jint event, jlong value, const void *payload, size_t payload_length);

void queue_close(Queue *queue);
