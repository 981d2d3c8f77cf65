package dev.borescope.internal.agent.trace;

import dev.borescope.internal.boot.TraceProbe;
import dev.borescope.internal.recording.trace.Box;
import dev.borescope.internal.recording.trace.TraceRecord;
import org.jspecify.annotations.Nullable;

/** Stands for every call of one sort on one thread, while calls are counted and nothing more. */
final class Counting extends TraceProbe.Token {
  private final long[] counts;
  private final int flags;

  /** Takes the low bits of a method's id. */
  Counting(long[] counts, int flags) {
    this.counts = counts;
    this.flags = flags;
  }

  Counting enter(boolean ofString) {
    counts[TraceRecord.headOf(Box.ENTRY, flags)]++;
    if ((flags & Box.HAS_VALUES) != 0) {
      counts[TraceRecord.detailOf(Box.ENTRY, flags, ofString)]++;
    }
    return this;
  }

  @Override
  protected void onExit(char type, long bits, @Nullable Object object) {
    int kind = type == 'T' ? Box.THROWN : Box.EXIT;
    counts[TraceRecord.headOf(kind, flags)]++;
    if ((flags & Box.HAS_VALUES) != 0 && type != 'V') {
      counts[TraceRecord.detailOf(kind, flags, false)]++;
    }
  }
}
