// The callbacks in which Java may not run. QueueReader gives meaning to what each one copies.
#include <stdlib.h>
#include <string.h>

#include "jvmti/bridge.h"
#include "jvmti/events.h"
#include "linux.h"

static jlong vm_start_nanos;
static jfieldID thread_id_field;

void JNICALL events_note_vm_start(jvmtiEnv *jvmti UNUSED, JNIEnv *jni UNUSED) {
  vm_start_nanos = clock_nanos(CLOCK_MONOTONIC);
}

FUNCTION(void, replayVmStart, "(J)V") {
  if (vm_start_nanos != 0) queue_add(handle, JVMTI_EVENT_VM_START, vm_start_nanos, NULL, 0);
}

static void add(jvmtiEnv *jvmti, jint event, jlong value, const char *text) {
  queue_add(environment_handle(jvmti), event, value, text, text == NULL ? 0 : strlen(text));
}

static void JNICALL on_gc_start(jvmtiEnv *jvmti) {
  add(jvmti, JVMTI_EVENT_GARBAGE_COLLECTION_START, 0, NULL);
}

static void JNICALL on_gc_finish(jvmtiEnv *jvmti) {
  add(jvmti, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, 0, NULL);
}

static void JNICALL on_free(jvmtiEnv *jvmti, jlong tag) {
  add(jvmti, JVMTI_EVENT_OBJECT_FREE, tag, NULL);
}

static void JNICALL on_dump_request(jvmtiEnv *jvmti) {
  add(jvmti, JVMTI_EVENT_DATA_DUMP_REQUEST, 0, NULL);
}

static void JNICALL on_exhausted(jvmtiEnv *jvmti, JNIEnv *jni UNUSED, jint flags,
                                 const void *reserved UNUSED, const char *description) {
  add(jvmti, JVMTI_EVENT_RESOURCE_EXHAUSTED, flags, description);
}

static void JNICALL on_code(jvmtiEnv *jvmti, const char *name, const void *code UNUSED, jint size) {
  add(jvmti, JVMTI_EVENT_DYNAMIC_CODE_GENERATED, size, name);
}

// The payload is the code's identity and size, then an offset and a bytecode index for each entry.
static void JNICALL on_compiled(jvmtiEnv *jvmti, jmethodID method, jint size, const void *code,
                                jint count, const jvmtiAddrLocationMap *map,
                                const void *inlining UNUSED) {
  jlong handle = environment_handle(jvmti);
  if (!queue_wants(handle, JVMTI_EVENT_COMPILED_METHOD_LOAD)) return;
  size_t length = sizeof(jlong) + (1 + 2 * (size_t)count) * sizeof(jint);
  SCOPED jlong *payload = malloc(length);
  if (payload == NULL) return;
  payload[0] = (jlong)code;
  jint *next = (jint *)(payload + 1);
  *next++ = size;
  for (jint index = 0; index < count; index++) {
    *next++ = (const char *)map[index].start_address - (const char *)code;
    *next++ = map[index].location;
  }
  queue_add(handle, JVMTI_EVENT_COMPILED_METHOD_LOAD, (jlong)method, payload, length);
}

static void JNICALL on_discarded(jvmtiEnv *jvmti, jmethodID method UNUSED, const void *code) {
  add(jvmti, JVMTI_EVENT_COMPILED_METHOD_UNLOAD, (jlong)code, NULL);
}

void events_add_queued_callbacks(jvmtiEventCallbacks *callbacks) {
  callbacks->GarbageCollectionStart = on_gc_start;
  callbacks->GarbageCollectionFinish = on_gc_finish;
  callbacks->ObjectFree = on_free;
  callbacks->DataDumpRequest = on_dump_request;
  callbacks->ResourceExhausted = on_exhausted;
  callbacks->DynamicCodeGenerated = on_code;
  callbacks->CompiledMethodLoad = on_compiled;
  callbacks->CompiledMethodUnload = on_discarded;
}

static void JNICALL on_class_unload(jvmtiEnv *jvmti, JNIEnv *jni UNUSED, const char *name) {
  add(jvmti, EVENT_CLASS_UNLOAD, 0, name);
}

static void JNICALL on_mount(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
  add(jvmti, EVENT_VIRTUAL_THREAD_MOUNT, (*jni)->GetLongField(jni, thread, thread_id_field), NULL);
}

static void JNICALL on_unmount(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
  add(jvmti, EVENT_VIRTUAL_THREAD_UNMOUNT, (*jni)->GetLongField(jni, thread, thread_id_field),
      NULL);
}

FUNCTION(void, SetExtensionEventCallback, "(JIIZ)V", jint index, jint event, jboolean on) {
  ENTER;
  jclass thread_class = (*jni)->FindClass(jni, "java/lang/Thread");
  jfieldID id_field = thread_class ? (*jni)->GetFieldID(jni, thread_class, "tid", "J") : NULL;
  if (id_field == NULL) return;
  thread_id_field = id_field;
  void *callback = event == EVENT_CLASS_UNLOAD           ? (void *)on_class_unload
                   : event == EVENT_VIRTUAL_THREAD_MOUNT ? (void *)on_mount
                                                         : (void *)on_unmount;
  TRY(SetExtensionEventCallback, index, on ? callback : NULL);
}
