// The irregular functions on threads, thread groups, stacks and monitors.
#include "jvmti/bridge.h"

_Static_assert(sizeof(jvmtiFrameInfo) == 2 * sizeof(jlong), "a frame crosses as two longs");

FUNCTION(jobjectArray, GetThreadInfo, "(J" OBJECT ")" OBJECTS, jthread thread) {
  ENTER;
  jvmtiThreadInfo info;
  if (!TRY(GetThreadInfo, thread, &info)) return NULL;
  return TUPLE(take_string(jni, jvmti, info.name), LONGS(info.priority, info.is_daemon),
               info.thread_group, info.context_class_loader);
}

FUNCTION(jobjectArray, GetThreadGroupInfo, "(J" OBJECT ")" OBJECTS, jthreadGroup group) {
  ENTER;
  jvmtiThreadGroupInfo info;
  if (!TRY(GetThreadGroupInfo, group, &info)) return NULL;
  return TUPLE(take_string(jni, jvmti, info.name), LONGS(info.max_priority, info.is_daemon),
               info.parent);
}

FUNCTION(jobjectArray, GetThreadGroupChildren, "(J" OBJECT ")" OBJECTS, jthreadGroup group) {
  ENTER;
  jint thread_count, group_count;
  jobject *threads, *groups;
  if (!TRY(GetThreadGroupChildren, group, &thread_count, &threads, &group_count, &groups)) {
    return NULL;
  }
  expect_references(jni, thread_count + group_count);
  return TUPLE(take_objects(jni, jvmti, thread_count, threads),
               take_objects(jni, jvmti, group_count, groups));
}

// Returns each thread's error code.
#define ON_THREAD_LIST(name)                                                            \
  FUNCTION(jintArray, name, "(J" OBJECTS ")[I", jobjectArray list) {                    \
    ENTER;                                                                              \
    jint count;                                                                         \
    SCOPED jthread *threads = elements_of(jni, list, &count);                           \
    SCOPED jvmtiError *errors = threads ? allocate(jni, count, sizeof *errors) : NULL;  \
    if (errors == NULL || !TRY(name, count, threads, errors)) return NULL;              \
    jintArray codes = (*jni)->NewIntArray(jni, count);                                  \
    if (codes != NULL) (*jni)->SetIntArrayRegion(jni, codes, 0, count, (jint *)errors); \
    return codes;                                                                       \
  }
ON_THREAD_LIST(SuspendThreadList)
ON_THREAD_LIST(ResumeThreadList)

#define ON_VIRTUAL_THREADS(name, number)                                                         \
  FUNCTION(void, name, "(J" OBJECTS ")V", jobjectArray except) {                                 \
    ENTER;                                                                                       \
    jint count;                                                                                  \
    SCOPED jthread *threads = elements_of(jni, except, &count);                                  \
    if (threads != NULL) TRY_NEWER(name, number, (jvmtiEnv *, jint, jthread *), count, threads); \
  }
ON_VIRTUAL_THREADS(SuspendAllVirtualThreads, 118)
ON_VIRTUAL_THREADS(ResumeAllVirtualThreads, 119)

FUNCTION(void, ClearAllFramePops, "(J" OBJECT ")V", jthread thread) {
  ENTER;
  TRY_NEWER(ClearAllFramePops, 67, (jvmtiEnv *, jthread), thread);
}

FUNCTION(jobjectArray, GetOwnedMonitorStackDepthInfo, "(J" OBJECT ")" OBJECTS, jthread thread) {
  ENTER;
  jint count;
  jvmtiMonitorStackDepthInfo *owned;
  if (!TRY(GetOwnedMonitorStackDepthInfo, thread, &count, &owned)) return NULL;
  expect_references(jni, count);
  jobjectArray rows = new_objects(jni, count, NULL);
  for (jint index = 0; index < count; index++) {
    put(jni, rows, index, TUPLE(owned[index].monitor, LONGS(owned[index].stack_depth)));
  }
  release(jvmti, owned);
  return rows;
}

FUNCTION(jobjectArray, GetObjectMonitorUsage, "(J" OBJECT ")" OBJECTS, jobject object) {
  ENTER;
  jvmtiMonitorUsage usage;
  if (!TRY(GetObjectMonitorUsage, object, &usage)) return NULL;
  expect_references(jni, usage.waiter_count + usage.notify_waiter_count);
  return TUPLE(usage.owner, LONGS(usage.entry_count),
               take_objects(jni, jvmti, usage.waiter_count, usage.waiters),
               take_objects(jni, jvmti, usage.notify_waiter_count, usage.notify_waiters));
}

FUNCTION(jlong, CreateRawMonitor, "(J" STRING ")J", jstring name) {
  ENTER;
  SCOPED char *text = text_of(jni, name);
  jrawMonitorID monitor;
  return text != NULL && TRY(CreateRawMonitor, text, &monitor) ? (jlong)monitor : 0;
}

FUNCTION(jlongArray, GetFrameLocation, "(J" OBJECT "I)[J", jthread thread, jint depth) {
  ENTER;
  jvmtiFrameInfo frame;
  if (!TRY(GetFrameLocation, thread, depth, &frame.method, &frame.location)) return NULL;
  return new_longs(jni, 2, &frame);
}

// Returns a method and a bytecode index for each frame.
FUNCTION(jlongArray, GetStackTrace, "(J" OBJECT "II)[J", jthread thread, jint start, jint limit) {
  ENTER;
  SCOPED jvmtiFrameInfo *frames = allocate(jni, limit, sizeof *frames);
  jint count;
  if (frames == NULL || !TRY(GetStackTrace, thread, start, limit, frames, &count)) return NULL;
  return new_longs(jni, 2 * count, frames);
}

static jobjectArray take_stacks(JNIEnv *jni, jvmtiEnv *jvmti, jint count, jvmtiStackInfo *stacks) {
  expect_references(jni, 2 * count);
  jobjectArray rows = new_objects(jni, count, NULL);
  for (jint index = 0; index < count; index++) {
    const jvmtiStackInfo *stack = &stacks[index];
    // For a list of one thread, HotSpot hands back the caller's own reference.
    jthread thread = (*jni)->ExceptionCheck(jni) ? NULL : (*jni)->NewLocalRef(jni, stack->thread);
    put(jni, rows, index,
        TUPLE(thread, LONGS(stack->state),
              new_longs(jni, 2 * stack->frame_count, stack->frame_buffer)));
  }
  release(jvmti, stacks);
  return rows;
}

FUNCTION(jobjectArray, GetAllStackTraces, "(JI)" OBJECTS, jint limit) {
  ENTER;
  jint count;
  jvmtiStackInfo *stacks;
  if (!TRY(GetAllStackTraces, limit, &stacks, &count)) return NULL;
  return take_stacks(jni, jvmti, count, stacks);
}

FUNCTION(jobjectArray, GetThreadListStackTraces, "(J" OBJECTS "I)" OBJECTS, jobjectArray list,
         jint limit) {
  ENTER;
  jint count;
  SCOPED jthread *threads = elements_of(jni, list, &count);
  jvmtiStackInfo *stacks;
  if (threads == NULL || !TRY(GetThreadListStackTraces, count, threads, limit, &stacks))
    return NULL;
  return take_stacks(jni, jvmti, count, stacks);
}
