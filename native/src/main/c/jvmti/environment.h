// The environments that Java has opened. Java names one by a handle and never by its address:
// HotSpot frees a disposed environment, and a call that raced with closing would read freed memory.
#pragma once

#include <jvmti.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "jvmti/queue.h"

#define MAX_ENVIRONMENTS 64

typedef struct {
  // A handle is a slot's index with its generation above. Generations count up over all slots, so
  // they also give the order in which HotSpot posts an event to the environments.
  _Alignas(64) _Atomic uint64_t state;  // generation << 32 | open << 31 | calls in progress
  _Atomic(jvmtiEnv *) jvmti;            // NULL while the slot is free
  Queue queue;
} Environment;

// Keeps an environment from being disposed until it is released. NULL if it is closed.
Environment *environment_acquire(jlong handle);

void environment_release(Environment **acquired);

// Whether the calling thread is between those two.
bool environment_in_call(void);

// For callbacks, during which HotSpot keeps the environment in memory. 0 if it is disposed.
jlong environment_handle(jvmtiEnv *jvmti);

// The queue in a handle's slot, which may by now serve another environment.
Queue *environment_queue(jlong handle);
