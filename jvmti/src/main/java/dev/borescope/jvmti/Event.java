package dev.borescope.jvmti;

/** Something that happened in the JVM: a {@link DirectEvent} or a {@link QueuedEvent}. */
public interface Event {}
