// The callbacks of every JVMTI event.
#pragma once

#include <jvmti.h>

// Numbers that JDK 17's header lacks.
#define EVENT_VIRTUAL_THREAD_START 87
#define EVENT_VIRTUAL_THREAD_END 88

// Our numbers for HotSpot's extension events, whose own indexes are looked up by name.
#define EVENT_VIRTUAL_THREAD_UNMOUNT 47
#define EVENT_VIRTUAL_THREAD_MOUNT 48
#define EVENT_CLASS_UNLOAD 49

void events_set_callbacks(jvmtiEnv *jvmti);

// Adds those that only copy their event to a queue.
void events_add_queued_callbacks(jvmtiEventCallbacks *callbacks);

// VMStart comes before any Java runs, so the environment made at load notes it for later.
void JNICALL events_note_vm_start(jvmtiEnv *jvmti, JNIEnv *jni);
