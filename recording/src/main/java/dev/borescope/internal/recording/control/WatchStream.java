package dev.borescope.internal.recording.control;

/**
 * The answer to {@link Protocol#WATCH}: messages, in the encodings of {@link java.io.DataOutput}.
 *
 * <pre>
 * message   STARTED, int methods
 *       or  NOTE, UTF sentence
 *       or  ENDED, byte ending, boolean called, long dropped, long failed
 *       or  CALL, UTF class, UTF name, UTF descriptor, boolean readAtExit,
 *           value receiver, value argument..., END, value outcome, boolean threw,
 *           long start in milliseconds since 1970, long nanos,
 *           UTF thread, long id, boolean virtual, int frames, UTF frame...
 * value     ABSENT or NULL or MASKED
 *       or  PRIMITIVE, byte type, long bits
 *       or  CHARS, UTF class, UTF start, long size
 *       or  CONSTANT, UTF class, UTF name
 *       or  INSTANCE, UTF class, int identity, byte shape, long size,
 *           (FIELD, UTF name, value)..., value item..., END, byte extent
 * </pre>
 *
 * An enum is its ordinal.
 */
public final class WatchStream {
  static final byte STARTED = 'S';
  static final byte NOTE = 'N';
  static final byte ENDED = 'E';
  static final byte CALL = 'C';

  static final byte END = 0;
  static final byte ABSENT = 1;
  static final byte NULL = 2;
  static final byte MASKED = 3;
  static final byte PRIMITIVE = 4;
  static final byte CHARS = 5;
  static final byte CONSTANT = 6;
  static final byte INSTANCE = 7;
  static final byte FIELD = 8;

  /** No writer nests values more deeply. */
  public static final int MAX_NESTING = 32;

  /** Why a watch ended. */
  public enum Ending {
    COUNT,
    DURATION,
    ASKED,
    BUDGET,

    /** The trace has ended whose masks it kept to. */
    MASKS_GONE
  }

  private WatchStream() {}
}
