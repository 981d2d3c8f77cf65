package dev.borescope.internal.heap.store;

/** Hears how far long work has come, from any thread. */
public interface Progress {
  Progress NONE = (step, done, total) -> {};

  /** Loops report when their counter has none of these bits. */
  int INTERVAL_MASK = (1 << 20) - 1;

  void report(String step, long done, long total);
}
