// The JVMTI functions whose signatures recur. A row gives a function's result, its name and its
// parameters; the compiler checks the call that the row makes against jvmti.h.
#include "jvmti/bridge.h"

// Parameter lists: the descriptor, the parameters, and the arguments passed on.
#define NOTHING "", (), ()
#define AN_INT "I", (, jint value), (, value)
#define AN_OBJECT OBJECT, (, jobject object), (, object)
#define TWO_OBJECTS OBJECT OBJECT, (, jobject first, jobject second), (, first, second)
#define THREE_OBJECTS \
  OBJECT OBJECT OBJECT, (, jobject one, jobject two, jobject three), (, one, two, three)
#define OBJECT_AND(code, type) OBJECT code, (, jobject object, type value), (, object, value)
#define A_SLOT OBJECT "II", (, jthread thread, jint depth, jint slot), (, thread, depth, slot)
#define SLOT_AND(code, type)                                               \
  OBJECT "II" code, (, jthread thread, jint depth, jint slot, type value), \
      (, thread, depth, slot, value)
#define A_FIELD OBJECT "J", (, jclass holder, jlong field), (, holder, (jfieldID)field)
#define A_MONITOR "J", (, jlong monitor), (, (jrawMonitorID)monitor)
#define MONITOR_AND_LONG "JJ", (, jlong monitor, jlong value), (, (jrawMonitorID)monitor, value)
// The reference to a method's class keeps it loaded, and so its id valid, during the call.
#define A_METHOD OBJECT "J", (, jclass holder UNUSED, jlong method), (, (jmethodID)method)
#define A_LOCATION \
  OBJECT "JJ", (, jclass holder UNUSED, jlong method, jlong index), (, (jmethodID)method, index)

#define SPREAD_INTO(macro, ...) macro(__VA_ARGS__)

#define DOES_(name, descriptor, parameters, arguments)                        \
  SPREAD_INTO(FUNCTION, void, name, "(J" descriptor ")V" SPREAD parameters) { \
    ENTER;                                                                    \
    SPREAD_INTO(TRY, name SPREAD arguments);                                  \
  }
#define GIVES_(type, code, held, result, name, descriptor, parameters, arguments)  \
  SPREAD_INTO(FUNCTION, type, name, "(J" descriptor ")" code SPREAD parameters) {  \
    ENTER;                                                                         \
    held value_out;                                                                \
    return SPREAD_INTO(TRY, name SPREAD arguments, &value_out) ? result : (type)0; \
  }
#define LISTS_(type, code, element, take, name, descriptor, parameters, arguments) \
  SPREAD_INTO(FUNCTION, type, name, "(J" descriptor ")" code SPREAD parameters) {  \
    ENTER;                                                                         \
    jint count;                                                                    \
    element *list;                                                                 \
    if (!SPREAD_INTO(TRY, name SPREAD arguments, &count, &list)) return NULL;      \
    return take(jni, jvmti, count, list);                                          \
  }

// Results.
#define DOES(...) DOES_(__VA_ARGS__)
#define BOOLEAN(...) GIVES_(jboolean, "Z", jboolean, value_out, __VA_ARGS__)
#define INT(...) GIVES_(jint, "I", jint, value_out, __VA_ARGS__)
#define ENUM(type, ...) GIVES_(jint, "I", type, (jint)value_out, __VA_ARGS__)
#define LONG(...) GIVES_(jlong, "J", jlong, value_out, __VA_ARGS__)
#define WORD(...) GIVES_(jlong, "J", void *, (jlong)value_out, __VA_ARGS__)
#define FLOAT(...) GIVES_(jfloat, "F", jfloat, value_out, __VA_ARGS__)
#define DOUBLE(...) GIVES_(jdouble, "D", jdouble, value_out, __VA_ARGS__)
#define REFERENCE(...) GIVES_(jobject, OBJECT, jobject, value_out, __VA_ARGS__)
#define TEXT(...) GIVES_(jstring, STRING, char *, take_string(jni, jvmti, value_out), __VA_ARGS__)
#define CAPABILITIES(...) GIVES_(jlong, "J", jvmtiCapabilities, bits_of(value_out), __VA_ARGS__)
#define TIMER(...) GIVES_(jlongArray, "[J", jvmtiTimerInfo, timer_of(jni, value_out), __VA_ARGS__)
#define REFERENCES(...) LISTS_(jobjectArray, OBJECTS, jobject, take_objects, __VA_ARGS__)
#define IDS(type, ...) LISTS_(jlongArray, "[J", type, take_longs, __VA_ARGS__)
#define BYTES(...) LISTS_(jbyteArray, "[B", unsigned char, take_bytes, __VA_ARGS__)

// On a little-endian machine, bit n is the n-th member of the structure.
typedef union {
  jlong bits[2];
  jvmtiCapabilities members;
} CapabilityBits;

#define SOME_CAPABILITIES "J", (, jlong set), (, &(CapabilityBits){.bits[0] = set}.members)

static jlong bits_of(jvmtiCapabilities capabilities) {
  return (CapabilityBits){.members = capabilities}.bits[0];
}

static jlongArray timer_of(JNIEnv *jni, jvmtiTimerInfo info) {
  return LONGS(info.max_value, info.may_skip_forward, info.may_skip_backward, info.kind);
}

// clang-format off
REFERENCE(GetCurrentThread, NOTHING)
REFERENCES(GetAllThreads, NOTHING)
REFERENCES(GetTopThreadGroups, NOTHING)
INT(GetThreadState, AN_OBJECT)
DOES(SuspendThread, AN_OBJECT)
DOES(ResumeThread, AN_OBJECT)
DOES(StopThread, TWO_OBJECTS)
DOES(InterruptThread, AN_OBJECT)
REFERENCES(GetOwnedMonitorInfo, AN_OBJECT)
REFERENCE(GetCurrentContendedMonitor, AN_OBJECT)
WORD(GetThreadLocalStorage, AN_OBJECT)
DOES(SetThreadLocalStorage, OBJECT "J", (, jthread thread, jlong word), (, thread, (void *)word))

INT(GetFrameCount, AN_OBJECT)
DOES(NotifyFramePop, OBJECT_AND("I", jint))
REFERENCE(GetLocalInstance, OBJECT_AND("I", jint))
REFERENCE(GetLocalObject, A_SLOT)
INT(GetLocalInt, A_SLOT)
LONG(GetLocalLong, A_SLOT)
FLOAT(GetLocalFloat, A_SLOT)
DOUBLE(GetLocalDouble, A_SLOT)
DOES(SetLocalObject, SLOT_AND(OBJECT, jobject))
DOES(SetLocalInt, SLOT_AND("I", jint))
DOES(SetLocalLong, SLOT_AND("J", jlong))
DOES(SetLocalFloat, SLOT_AND("F", jfloat))
DOES(SetLocalDouble, SLOT_AND("D", jdouble))

DOES(SetBreakpoint, A_LOCATION)
DOES(ClearBreakpoint, A_LOCATION)
DOES(SetFieldAccessWatch, A_FIELD)
DOES(ClearFieldAccessWatch, A_FIELD)
DOES(SetFieldModificationWatch, A_FIELD)
DOES(ClearFieldModificationWatch, A_FIELD)
DOES(GenerateEvents, AN_INT)

REFERENCES(GetAllModules, NOTHING)
BOOLEAN(IsModifiableModule, AN_OBJECT)
DOES(AddModuleReads, TWO_OBJECTS)
DOES(AddModuleUses, TWO_OBJECTS)
DOES(AddModuleProvides, THREE_OBJECTS)

REFERENCES(GetLoadedClasses, NOTHING)
REFERENCES(GetClassLoaderClasses, AN_OBJECT)
REFERENCES(GetImplementedInterfaces, AN_OBJECT)
REFERENCE(GetClassLoader, AN_OBJECT)
INT(GetClassStatus, AN_OBJECT)
INT(GetClassModifiers, AN_OBJECT)
BOOLEAN(IsInterface, AN_OBJECT)
BOOLEAN(IsArrayClass, AN_OBJECT)
BOOLEAN(IsModifiableClass, AN_OBJECT)
TEXT(GetSourceFileName, AN_OBJECT)
TEXT(GetSourceDebugExtension, AN_OBJECT)
IDS(jmethodID, GetClassMethods, AN_OBJECT)
IDS(jfieldID, GetClassFields, AN_OBJECT)

REFERENCE(GetFieldDeclaringClass, A_FIELD)
INT(GetFieldModifiers, A_FIELD)
BOOLEAN(IsFieldSynthetic, A_FIELD)

REFERENCE(GetMethodDeclaringClass, A_METHOD)
INT(GetMethodModifiers, A_METHOD)
INT(GetMaxLocals, A_METHOD)
INT(GetArgumentsSize, A_METHOD)
BYTES(GetBytecodes, A_METHOD)
BOOLEAN(IsMethodNative, A_METHOD)
BOOLEAN(IsMethodSynthetic, A_METHOD)
BOOLEAN(IsMethodObsolete, A_METHOD)

LONG(GetObjectSize, AN_OBJECT)
INT(GetObjectHashCode, AN_OBJECT)
LONG(GetTag, AN_OBJECT)
DOES(SetTag, OBJECT_AND("J", jlong))
DOES(ForceGarbageCollection, NOTHING)
DOES(SetHeapSamplingInterval, AN_INT)

DOES(DestroyRawMonitor, A_MONITOR)
DOES(RawMonitorEnter, A_MONITOR)
DOES(RawMonitorExit, A_MONITOR)
DOES(RawMonitorWait, MONITOR_AND_LONG)
DOES(RawMonitorNotify, A_MONITOR)
DOES(RawMonitorNotifyAll, A_MONITOR)

LONG(GetTime, NOTHING)
LONG(GetCurrentThreadCpuTime, NOTHING)
LONG(GetThreadCpuTime, AN_OBJECT)
TIMER(GetTimerInfo, NOTHING)
TIMER(GetCurrentThreadCpuTimerInfo, NOTHING)
TIMER(GetThreadCpuTimerInfo, NOTHING)
INT(GetAvailableProcessors, NOTHING)

CAPABILITIES(GetCapabilities, NOTHING)
CAPABILITIES(GetPotentialCapabilities, NOTHING)
DOES(AddCapabilities, SOME_CAPABILITIES)
DOES(RelinquishCapabilities, SOME_CAPABILITIES)

INT(GetVersionNumber, NOTHING)
ENUM(jvmtiPhase, GetPhase, NOTHING)
ENUM(jvmtiJlocationFormat, GetJLocationFormat, NOTHING)
DOES(SetVerboseFlag, "IZ", (, jint flag, jboolean on), (, flag, on))
// clang-format on
