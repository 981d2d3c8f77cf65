package dev.borescope.internal.agent.cpu;

/** A way to get threads' stacks. Used by the recording's thread alone. */
interface StackSource {
  /** Writes the samples that are ready, and returns how many nanoseconds the next call can wait. */
  long collect();
}
