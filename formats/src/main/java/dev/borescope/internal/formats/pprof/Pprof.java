package dev.borescope.internal.formats.pprof;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.stacks.FrameKind;
import java.util.Locale;
import java.util.Map;

/** The field numbers of pprof's {@code profile.proto}, and the words that we put in them. */
public final class Pprof {
  // Profile
  static final int SAMPLE_TYPE = 1;
  static final int SAMPLE = 2;
  static final int MAPPING = 3;
  static final int LOCATION = 4;
  static final int FUNCTION = 5;
  static final int STRING = 6;
  static final int TIME = 9;
  static final int DURATION = 10;
  static final int PERIOD_TYPE = 11;
  static final int PERIOD = 12;
  static final int COMMENT = 13;

  // ValueType
  static final int TYPE = 1;
  static final int UNIT = 2;

  // Sample, and its Label
  static final int SAMPLE_LOCATIONS = 1;
  static final int SAMPLE_VALUES = 2;
  static final int SAMPLE_LABEL = 3;
  static final int LABEL_KEY = 1;
  static final int LABEL_TEXT = 2;
  static final int LABEL_NUMBER = 3;
  static final int LABEL_UNIT = 4;

  /** Of a Mapping, a Location and a Function. */
  static final int ID = 1;

  static final int MAPPING_LIMIT = 3;
  static final int MAPPING_FILE = 5;
  static final int MAPPING_BUILD_ID = 6;
  static final int MAPPING_HAS_FUNCTIONS = 7;
  static final int LOCATION_MAPPING = 2;
  static final int LOCATION_ADDRESS = 3;
  static final int LOCATION_LINE = 4;
  static final int LINE_FUNCTION = 1;
  static final int LINE_NUMBER = 2;
  static final int FUNCTION_NAME = 2;
  static final int FUNCTION_SYSTEM_NAME = 3;
  static final int FUNCTION_FILE = 4;

  // Comments start so. pprof prints them above a report, except for those with a '#'.
  static final String WARNING = "Warning: ";
  static final String WALKS = "# stacks taken: ";
  static final String KIND = "# kind: ";
  public static final String BIASED = "Stacks were taken at safepoints.";

  public static final String COUNT = "count";
  static final String NANOSECONDS = "nanoseconds";

  /** The sample types that need no description, which are Go's where it has that kind. */
  static final Map<Kind, Types> KNOWN =
      Map.of(
          Kind.CPU, new Types("samples", "cpu"),
          Kind.WALL, new Types("samples", "wall"),
          Kind.HOLDERS, new Types("samples", "holders"),
          Kind.ALLOC, new Types("alloc_objects", "alloc_space"),
          Kind.LIVE, new Types("inuse_objects", "inuse_space"),
          Kind.LOCKS, new Types("contentions", "delay"),
          Kind.TIME, new Types("events", "time"),
          Kind.CALLS, new Types("events", "calls"));

  private Pprof() {}

  /** The names of a kind's two columns. */
  public record Types(String count, String value) {}

  public static Types typesOf(Kind kind) {
    return KNOWN.getOrDefault(kind, new Types(kind.id() + "_count", kind.id()));
  }

  public static String unitOf(Kind kind) {
    return switch (kind.unit()) {
      case NANOS -> NANOSECONDS;
      case BYTES -> "bytes";
      case COUNT -> COUNT;
    };
  }

  /** The format has no kinds of frame, so each is a mapping with this name for its file. */
  static String mappingOf(FrameKind kind) {
    return "[jvm:" + kind.name().toLowerCase(Locale.ROOT) + "]";
  }
}
