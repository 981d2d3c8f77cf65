package dev.borescope.internal.jvmti;

import org.jspecify.annotations.Nullable;

/**
 * The native methods. Those with JVMTI's names make that call, in the environment whose handle
 * comes first, and throw through {@link Failures}; absent information is null. C trusts its
 * arguments, so callers check them for null and for type. A structure comes back as an array of its
 * members.
 */
final class Calls {
  private Calls() {}

  // table.c
  static native Object GetCurrentThread(long env);

  static native Object[] GetAllThreads(long env);

  static native Object[] GetTopThreadGroups(long env);

  static native int GetThreadState(long env, Object thread);

  static native void SuspendThread(long env, Object thread);

  static native void ResumeThread(long env, Object thread);

  static native void StopThread(long env, Object thread, Object exception);

  static native void InterruptThread(long env, Object thread);

  static native Object[] GetOwnedMonitorInfo(long env, Object thread);

  static native @Nullable Object GetCurrentContendedMonitor(long env, Object thread);

  static native long GetThreadLocalStorage(long env, Object thread);

  static native void SetThreadLocalStorage(long env, Object thread, long value);

  static native int GetFrameCount(long env, @Nullable Object thread);

  static native void NotifyFramePop(long env, @Nullable Object thread, int depth);

  static native Object GetLocalInstance(long env, @Nullable Object thread, int depth);

  static native @Nullable Object GetLocalObject(
      long env, @Nullable Object thread, int depth, int slot);

  static native int GetLocalInt(long env, @Nullable Object thread, int depth, int slot);

  static native long GetLocalLong(long env, @Nullable Object thread, int depth, int slot);

  static native float GetLocalFloat(long env, @Nullable Object thread, int depth, int slot);

  static native double GetLocalDouble(long env, @Nullable Object thread, int depth, int slot);

  static native void SetLocalObject(
      long env, @Nullable Object thread, int depth, int slot, @Nullable Object value);

  static native void SetLocalInt(long env, @Nullable Object thread, int depth, int slot, int value);

  static native void SetLocalLong(
      long env, @Nullable Object thread, int depth, int slot, long value);

  static native void SetLocalFloat(
      long env, @Nullable Object thread, int depth, int slot, float value);

  static native void SetLocalDouble(
      long env, @Nullable Object thread, int depth, int slot, double value);

  static native void SetBreakpoint(long env, Object holder, long method, long index);

  static native void ClearBreakpoint(long env, Object holder, long method, long index);

  static native void SetFieldAccessWatch(long env, Object holder, long field);

  static native void ClearFieldAccessWatch(long env, Object holder, long field);

  static native void SetFieldModificationWatch(long env, Object holder, long field);

  static native void ClearFieldModificationWatch(long env, Object holder, long field);

  static native void GenerateEvents(long env, int event);

  static native Object[] GetAllModules(long env);

  static native boolean IsModifiableModule(long env, Object module);

  static native void AddModuleReads(long env, Object module, Object other);

  static native void AddModuleUses(long env, Object module, Object service);

  static native void AddModuleProvides(long env, Object module, Object service, Object provider);

  static native Object[] GetLoadedClasses(long env);

  static native Object[] GetClassLoaderClasses(long env, @Nullable Object loader);

  static native Object[] GetImplementedInterfaces(long env, Object type);

  static native @Nullable Object GetClassLoader(long env, Object type);

  static native int GetClassStatus(long env, Object type);

  static native int GetClassModifiers(long env, Object type);

  static native boolean IsInterface(long env, Object type);

  static native boolean IsArrayClass(long env, Object type);

  static native boolean IsModifiableClass(long env, Object type);

  static native @Nullable String GetSourceFileName(long env, Object type);

  static native @Nullable String GetSourceDebugExtension(long env, Object type);

  static native long[] GetClassMethods(long env, Object type);

  static native long[] GetClassFields(long env, Object type);

  static native Object GetFieldDeclaringClass(long env, Object holder, long field);

  static native int GetFieldModifiers(long env, Object holder, long field);

  static native boolean IsFieldSynthetic(long env, Object holder, long field);

  static native Object GetMethodDeclaringClass(long env, @Nullable Object holder, long method);

  static native int GetMethodModifiers(long env, Object holder, long method);

  static native int GetMaxLocals(long env, Object holder, long method);

  static native int GetArgumentsSize(long env, Object holder, long method);

  static native byte[] GetBytecodes(long env, Object holder, long method);

  static native boolean IsMethodNative(long env, Object holder, long method);

  static native boolean IsMethodSynthetic(long env, Object holder, long method);

  static native boolean IsMethodObsolete(long env, Object holder, long method);

  static native long GetObjectSize(long env, Object object);

  static native int GetObjectHashCode(long env, Object object);

  static native long GetTag(long env, Object object);

  static native void SetTag(long env, Object object, long tag);

  static native void ForceGarbageCollection(long env);

  static native void SetHeapSamplingInterval(long env, int bytes);

  static native void DestroyRawMonitor(long env, long monitor);

  static native void RawMonitorEnter(long env, long monitor);

  static native void RawMonitorExit(long env, long monitor);

  static native void RawMonitorWait(long env, long monitor, long millis);

  static native void RawMonitorNotify(long env, long monitor);

  static native void RawMonitorNotifyAll(long env, long monitor);

  static native long GetTime(long env);

  static native long GetCurrentThreadCpuTime(long env);

  static native long GetThreadCpuTime(long env, Object thread);

  static native long[] GetTimerInfo(long env);

  static native long[] GetCurrentThreadCpuTimerInfo(long env);

  static native long[] GetThreadCpuTimerInfo(long env);

  static native int GetAvailableProcessors(long env);

  static native long GetCapabilities(long env);

  static native long GetPotentialCapabilities(long env);

  static native void AddCapabilities(long env, long bits);

  static native void RelinquishCapabilities(long env, long bits);

  static native int GetVersionNumber(long env);

  static native int GetPhase(long env);

  static native int GetJLocationFormat(long env);

  static native void SetVerboseFlag(long env, int flag, boolean on);

  // environment.c
  static native long openEnvironment();

  static native void DisposeEnvironment(long env);

  // threads.c and os_thread.c
  static native Object[] GetThreadInfo(long env, Object thread);

  static native Object[] GetThreadGroupInfo(long env, Object group);

  static native Object[] GetThreadGroupChildren(long env, Object group);

  static native int[] SuspendThreadList(long env, Object[] threads);

  static native int[] ResumeThreadList(long env, Object[] threads);

  static native void SuspendAllVirtualThreads(long env, Object[] except);

  static native void ResumeAllVirtualThreads(long env, Object[] except);

  static native void ClearAllFramePops(long env, Object thread);

  static native Object[] GetOwnedMonitorStackDepthInfo(long env, Object thread);

  static native Object[] GetObjectMonitorUsage(long env, Object object);

  static native long CreateRawMonitor(long env, String name);

  static native long[] GetFrameLocation(long env, @Nullable Object thread, int depth);

  static native long[] GetStackTrace(long env, @Nullable Object thread, int start, int limit);

  static native Object[] GetAllStackTraces(long env, int limit);

  static native Object[] GetThreadListStackTraces(long env, Object[] threads, int limit);

  static native int osThreadId(@Nullable Object thread);

  // deoptimisation.c and frame_kind.c
  static native boolean canSeeDeoptimisation();

  static native int frameKind(@Nullable Object thread, int depth, long method);

  // members.c
  static native @Nullable Object GetNamedModule(
      long env, @Nullable Object loader, String packageName);

  static native void AddModuleExports(long env, Object module, String packageName, Object to);

  static native void AddModuleOpens(long env, Object module, String packageName, Object to);

  static native Object[] GetClassSignature(long env, Object type);

  static native long @Nullable [] GetClassVersionNumbers(long env, Object type);

  static native Object @Nullable [] GetConstantPool(long env, Object type);

  static native void RetransformClasses(long env, Object[] types);

  static native void RedefineClasses(long env, Object[] typesAndFiles);

  static native Object[] GetFieldName(long env, Object holder, long field);

  static native Object[] GetMethodName(long env, Object holder, long method);

  static native long[] GetMethodLocation(long env, Object holder, long method);

  static native long @Nullable [] GetLineNumberTable(long env, Object holder, long method);

  static native Object @Nullable [] GetLocalVariableTable(long env, Object holder, long method);

  static native @Nullable Object readReference(Object holder, @Nullable Object object, long field);

  static native long readPrimitive(Object holder, @Nullable Object object, long field, char kind);

  // interpreter_mode.c, late_events.c and standalone.c

  static native void SetEventNotificationMode(
      long env, boolean on, int event, @Nullable Object thread);

  static native void findInterpreterMode();

  static native void prepareLateEvents();

  static native boolean verifiesBootClasses();

  // upcall.c
  static native void bindDispatcher(Object type, @Nullable Object loader, boolean isShared);

  static native void redirect(
      long env, @Nullable Object thread, char kind, long bits, @Nullable Object object);

  static native int hiddenFrames(long env);

  static native void RunAgentThread(long env, Object thread, Object runnable);

  // queue.c and queued_events.c
  static native void queueEvents(long env, long wanted);

  static native long lostEvents(long env);

  static native boolean isQueueIdle(long env);

  static native void readQueue(long env, Object reader);

  static native void replayVmStart(long env);

  static native void SetExtensionEventCallback(long env, int index, int event, boolean on);

  // system.c
  static native Object[] GetExtensionEvents(long env);

  static native Object[] GetExtensionFunctions(long env);

  static native boolean callFlagExtension(long env, long function);

  static native @Nullable Object callThreadExtension(long env, long function, Object thread);

  static native Object[] GetSystemProperties(long env);

  static native void AddToBootstrapClassLoaderSearch(long env, String jar);

  static native void AddToSystemClassLoaderSearch(long env, String jar);

  static native void SetNativeMethodPrefix(long env, String prefix);

  static native void SetNativeMethodPrefixes(long env, Object[] prefixes);

  // jni_table.c
  static native void countJniCalls(long env, boolean on);

  static native long[] jniCallCounts();

  // object_search.c
  static native long[] searchHeap(long env, long sought, boolean followsJvmRoots);

  static native long[] findReferrers(long env, long firstFreeTag, int limit);

  static native @Nullable Object classOf(Object object);

  static native long fieldId(Object holder, String name, String descriptor);

  static native boolean isFieldNull(Object object, long field);

  // heap.c
  static native byte[] walkHeap(
      long env, long[] filter, @Nullable Object type, @Nullable Object start);

  static native long[] countByClassTag(long env, int lastTag);

  static native Object[] GetObjectsWithTags(long env, long[] tags);
}
