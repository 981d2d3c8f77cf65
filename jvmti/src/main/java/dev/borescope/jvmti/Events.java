package dev.borescope.jvmti;

/**
 * Subscriptions to events. Each method works in the live phase and on any thread. Each event's type
 * names the capability that it needs. The listeners of one event run in the order of subscription.
 */
public interface Events {
  /**
   * Listens to one type of event on every thread.
   *
   * @param type a member of {@link DirectEvent} or {@link QueuedEvent}
   */
  <E extends Event> Subscription subscribe(Class<E> type, Listener<? super E> listener);

  /**
   * Listens to one type of event on one thread. For the events that bytecode causes, that spares
   * the other threads their cost.
   *
   * @throws JvmtiException {@code THREAD_NOT_ALIVE}, for most events
   */
  <E extends DirectEvent> Subscription subscribe(
      Class<E> type, Thread thread, Listener<? super E> listener);

  /**
   * Calls the listener whenever a thread is about to run the bytecode at a location. The method is
   * interpreted meanwhile. Redefining its class clears the breakpoint. Needs {@link
   * Capability#GENERATE_BREAKPOINT_EVENTS}.
   *
   * @throws JvmtiException {@code INVALID_LOCATION} unless an instruction starts there
   */
  Subscription breakpoint(Location location, Listener<? super DirectEvent.Breakpoint> listener);

  /**
   * Calls the listener before bytecode or JNI reads a field; reflection and {@code VarHandle} may
   * go unseen. While any field is watched, all threads are interpreted. Needs {@link
   * Capability#GENERATE_FIELD_ACCESS_EVENTS}.
   */
  Subscription watchReads(JvmField field, Listener<? super DirectEvent.FieldAccess> listener);

  /**
   * As {@link #watchReads}, before each write. Needs {@link
   * Capability#GENERATE_FIELD_MODIFICATION_EVENTS}.
   */
  Subscription watchWrites(
      JvmField field, Listener<? super DirectEvent.FieldModification> listener);

  /**
   * Makes HotSpot record, for the code that it compiles from now on, which bytecode each
   * instruction came from, rather than only each safepoint. It enables {@link
   * QueuedEvent.CompiledMethodLoad} with no listener, so nothing is queued and no thread starts.
   * Needs {@link Capability#GENERATE_COMPILED_METHOD_LOAD_EVENTS}.
   */
  Subscription keepPreciseDebugInfo();

  /**
   * Sends the current subscribers an event for each piece of code that exists already. Needs {@link
   * Capability#GENERATE_COMPILED_METHOD_LOAD_EVENTS} for compiled methods.
   *
   * @param type {@link QueuedEvent.CompiledMethodLoad} or {@link QueuedEvent.DynamicCodeGenerated}
   */
  void replay(Class<? extends QueuedEvent> type);

  /**
   * How many events an agent in C would have had, and the listeners have not: queued ones because
   * 32 MB of them were waiting, any because the heap was full, and direct ones because the thread
   * had no stack left or could not safely run Java.
   */
  long lostCount();
}
