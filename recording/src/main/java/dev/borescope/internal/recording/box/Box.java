package dev.borescope.internal.recording.box;

import dev.borescope.internal.model.Moment;
import dev.borescope.internal.options.trace.TraceOptions;
import dev.borescope.internal.recording.FileHeader;

/**
 * The layout of the black box, which is the mapped start of a traced recording. Everything is in
 * little-endian words of 64 bits, and {@code docs/reference/bore.md} has the rest.
 *
 * <pre>
 * box     header(16) name... block...
 * name    [id:32 kind:8 bytes:24] UTF-8...
 * block   ticket [events:32 words:32] lane sequence record... ticket
 * record  [id:24 depth:20 flags:5 kind:4 words:11] time value...
 * value   [hash:32 class:24 tag:8] more...
 * </pre>
 */
public final class Box {
  /** The name of the memory file that holds the box of an attached recording. */
  public static final String MEMORY_FILE = "borescope-trace";

  // The header's words. The first two hold the file's magic, its version and the box's length.
  public static final int BLOCK_WORDS = 2;
  public static final int FIRST_BLOCK = 3;
  public static final int START_NANO_TIME = 4;
  public static final int START_EPOCH_NANOS = 5;
  public static final int OVERWRITTEN = 6;
  public static final int DROPPED = 7;
  public static final int NOT_OUTPUT = 8;

  /** The newest time of a virtual thread's event that has been overwritten. */
  public static final int VIRTUAL_HORIZON = 9;

  /** A time at which the JVM was still running Java. */
  public static final int HEARTBEAT = 10;

  // The lines of print and iprint, and those that an attached command was too slow for.
  public static final int PRINTED = 11;
  public static final int NOT_PRINTED = 12;

  public static final int HEADER_WORDS = 16;
  public static final int MAX_BYTES = TraceOptions.MAX_BOX_BYTES;

  // The kinds of name. Fields are separated by NUL.
  public static final int UNFINISHED = 0;
  public static final int METHOD = 1;
  public static final int CLASS = 2;
  public static final int TRACEPOINT = 3;
  public static final int PROPERTY = 4;
  public static final int NOTE = 5;
  public static final int SWITCHED_OFF = 6;

  // The keys of properties, beside those of the recording.
  public static final String OPTIONS = "trace.options";
  public static final String CLOCK = "trace.clock";
  public static final String COUNTS = "trace.counts";
  public static final String COUNTS_SO_FAR = "trace.counts.sofar";
  public static final String ENDED = "trace.ended";

  // A block's words. The ticket is repeated in the last, so that a reuse during a read shows.
  public static final int TICKET = 0;
  public static final int COMMIT = 1;
  public static final int LANE = 2;

  /** How many blocks its lane had before. */
  public static final int SEQUENCE = 3;

  public static final int FIRST_RECORD = 4;
  public static final int MIN_BLOCK_BYTES = TraceOptions.MIN_BLOCK_BYTES;

  /** What an event adds to the commit word, beside its length. */
  public static final long ONE_EVENT = 1L << 32;

  // Any other lane is the id of the platform thread that owns it.
  public static final long EXCEPTION_LANE = 0;
  public static final long SHARED_LANE = -1;

  // The kinds of record.
  public static final int THREAD = 1;
  public static final int ENTRY = 2;
  public static final int EXIT = 3;
  public static final int THROWN = 4;
  public static final int POINT = 5;
  public static final int POINT_ENTRY = 6;
  public static final int POINT_EXIT = 7;
  public static final int THREAD_END = 8;

  // A record's flags. A method's record stands for two tracepoints: the call, and its values.
  public static final int HEAD = 1;
  public static final int HEAD_DATA = 2;
  public static final int DETAIL = 4;
  public static final int DETAIL_DATA = 8;

  /** The record is no event, but repeats the entry of a call that is still in progress. */
  public static final int OPEN = 16;

  /** The depth in the records of a thread whose calls are not being followed. */
  public static final int UNKNOWN_DEPTH = Moment.UNKNOWN_DEPTH;

  // The low bits of a method's id.
  public static final int IS_STATIC = 1;
  public static final int HAS_VALUES = 2;
  public static final int METHOD_FLAG_BITS = 2;

  /** The highest bit of a method's id. */
  public static final int IS_NATIVE = 1 << 23;

  // The tags of values. A number's is its letter in a descriptor, and a word of bits follows.
  public static final int NULL = 0;
  public static final int OBJECT = 1;

  /** In place of the class stand a bit that says it was cut, and the length. UTF-16 follows. */
  public static final int STRING = 2;

  /** An enum constant, a throwable or an array. Its name, message or start follows, as a value. */
  public static final int LABELLED = 3;

  public static final int CUT = 1 << 23;
  public static final int CHARS_PER_WORD = 4;

  private Box() {}

  public static long header(int kind, int flags, int depth, int id, int words) {
    return (long) id << 40 | (long) depth << 20 | flags << 15 | kind << 11 | words;
  }

  public static int length(long header) {
    return (int) header & 0x7FF;
  }

  public static int kind(long header) {
    return (int) header >>> 11 & 0xF;
  }

  public static int flags(long header) {
    return (int) header >>> 15 & 0x1F;
  }

  public static int depth(long header) {
    return (int) (header >>> 20) & UNKNOWN_DEPTH;
  }

  public static int id(long header) {
    return (int) (header >>> 40);
  }

  /** A method's id without its flags. */
  public static int methodOf(int id) {
    return (id & ~IS_NATIVE) >>> METHOD_FLAG_BITS;
  }

  public static long value(int tag, int classId, int hash) {
    return (long) hash << 32 | (long) classId << 8 | tag;
  }

  public static long name(int kind, int id, int bytes) {
    return (long) id << 32 | kind << 24 | bytes;
  }

  /** The words of a name, with its first. */
  public static int nameLength(long first) {
    return 1 + (((int) first & 0xFF_FFFF) + 7) / Long.BYTES;
  }

  /** Names get an eighth of the room. */
  public static int firstBlock(int boxBytes) {
    return boxBytes / 8 / Long.BYTES;
  }

  /** The header of a new box. */
  public static byte[] newHeader(int boxBytes, int blockBytes, long nanoTime, long epochNanos) {
    long[] words = new long[HEADER_WORDS];
    words[0] = FileHeader.MAGIC;
    words[1] = (long) boxBytes << 32 | FileHeader.VERSION;
    words[BLOCK_WORDS] = blockBytes / Long.BYTES;
    words[FIRST_BLOCK] = firstBlock(boxBytes);
    words[START_NANO_TIME] = nanoTime;
    words[START_EPOCH_NANOS] = epochNanos;
    words[VIRTUAL_HORIZON] = nanoTime;
    words[HEARTBEAT] = nanoTime;
    byte[] bytes = new byte[HEADER_WORDS * Long.BYTES];
    for (int at = 0; at < bytes.length; at++) {
      bytes[at] = (byte) (words[at / Long.BYTES] >>> (8 * (at % Long.BYTES)));
    }
    return bytes;
  }
}
