// Runs Java from a callback, on the thread that caused the event.
#pragma once

#include <jvmti.h>
#include <stdbool.h>

// What Dispatcher.dispatch receives. Each event gives the members its own meaning.
typedef struct {
  jobject first, second, third;
  jmethodID method;
  jlong location, detail, value;
  bool has_room;  // the caller has seen to the heap, so the gate is not asked
  bool is_late;   // its frame has gone
} EventData;

// Whether an event on this thread goes to Java: not if a listener caused it. Class events are the
// exception, since a class loads only once: all but the listener's own subscription get them.
bool upcall_allowed(jvmtiEnv *jvmti, jint event);

// Marks a stretch in which this thread allocates only to prepare an upcall.
void upcall_hide_allocations(bool hides);

// Delivers an event if that is allowed, and returns Java's answer. Leaves no new exception pending.
jobject upcall(jvmtiEnv *jvmti, JNIEnv *jni, jint event, EventData data);

// Counts an event that an environment's listeners did not get for want of heap.
void upcall_count_miss(jlong handle);

// Counts those that they did not get for any other reason, or takes some back.
void upcall_count_silently(jlong handle, jlong events);

// Whether a class loader is the one that defines Borescope's own classes.
bool upcall_is_own_loader(JNIEnv *jni, jobject loader);

// Whether a class of that loader is Borescope's, by its internal name. In the API's own jar, the
// loader has a program's classes too.
bool upcall_is_own_name(const char *name);
