package dev.borescope.internal.agent.gc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the collector's counters, which HotSpot keeps for jstat. Bound in {@code counters.c}. */
final class Counters {
  static final int ABSENT = -1;

  private static final String PREFIX = "sun.gc.";

  // Offsets in HotSpot's PerfDataPrologue, and then in a PerfDataEntry, which starts with its
  // length.
  private static final int FIRST_ENTRY = 24;
  private static final int NAME_OFFSET = 4;
  private static final int DATA_OFFSET = 16;
  private static final int ENTRY_HEADER_LENGTH = 20;

  private final ByteBuffer memory;
  private final Map<String, Integer> places = new HashMap<>();

  /** Has no counters if the JVM keeps none. */
  Counters() {
    ByteBuffer found = memory();
    memory = (found == null ? ByteBuffer.allocate(0) : found).order(ByteOrder.nativeOrder());
    int entry = found == null ? 0 : memory.getInt(FIRST_ENTRY);
    while (entry + ENTRY_HEADER_LENGTH <= memory.limit() && memory.getInt(entry) > 0) {
      int name = entry + memory.getInt(entry + NAME_OFFSET);
      if (hasPrefix(name)) {
        places.put(textAt(name + PREFIX.length()), entry + memory.getInt(entry + DATA_OFFSET));
      }
      entry += memory.getInt(entry);
    }
  }

  /** Where a counter is, or {@link #ABSENT}. The name leaves out {@code sun.gc.}. */
  int find(String name) {
    return places.getOrDefault(name, ABSENT);
  }

  long numberAt(int place) {
    return place == ABSENT ? 0 : memory.getLong(place);
  }

  String textAt(int place) {
    int length = 0;
    while (place != ABSENT && memory.get(place + length) != 0) {
      length++;
    }
    byte[] bytes = new byte[length];
    memory.get(Math.max(0, place), bytes);
    return new String(bytes, ISO_8859_1);
  }

  private boolean hasPrefix(int place) {
    for (int index = 0; index < PREFIX.length(); index++) {
      if (memory.get(place + index) != PREFIX.charAt(index)) {
        return false;
      }
    }
    return true;
  }

  /** The counters' clock, which on Linux is {@link System#nanoTime} less a constant. */
  static native long clock();

  private static native @Nullable ByteBuffer memory();
}
