package dev.borescope.internal.agent;

import dev.borescope.internal.recording.bore.BoreWriter;

/**
 * One kind of measurement. It is already measuring when it is handed to a {@link Recording}, whose
 * thread then calls {@link #begin}, {@link #drain} many times, {@link #stop} and {@link #finish}.
 * After an {@link OutOfMemoryError}, {@code drain} is called again and must have lost nothing.
 */
public interface Recorder {
  /** Writes the recorder's properties, and keeps the writer. The descriptor is its file's. */
  void begin(BoreWriter writer, int descriptor, StartTime start);

  /** Writes what has gathered, and returns how many nanoseconds the next call can wait. */
  long drain();

  /** Stops measuring, and leaves the application as it was. Any thread may call it, repeatedly. */
  void stop();

  /** Writes the rest. */
  void finish();

  /** The CPU time that it has cost the application's own threads. */
  long costNanos();
}
