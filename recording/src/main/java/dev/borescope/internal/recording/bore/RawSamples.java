package dev.borescope.internal.recording.bore;

import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Decodes records as the signal handler writes them, in 64-bit words. {@code ring.h}, {@code
 * walker.h} and {@code docs/reference/bore.md} give the layout.
 */
public final class RawSamples {
  private static final int CPU_SAMPLE = 1;
  private static final int METHOD = 2;
  private static final int WALL_SAMPLE = 3;

  /** In versions 1 and 2: a measurement's stack alone, of no use without the rest. */
  private static final int EARLY_STACK = 4;

  private static final int MEASUREMENT = 5;
  private static final int MALLOC_SAMPLE = 6;
  private static final int CALLER_SAMPLE = 7;
  private static final int TYPE_BITS = 8;
  private static final int KIND_BITS = 4;

  /** A bit for each kind. Every frame of every sample is tested, often in the interpreter. */
  private static final int ADDRESS_KINDS =
      1 << FrameKind.STUB.code() | 1 << FrameKind.NATIVE.code();

  private static final int LINE_BITS = 16;
  private static final int WEIGHT_BITS = 20;

  // The words of a sample. The last three are there only if the sign of the kernel id is set.
  private static final int OWNER = 1;
  private static final int JAVA_ID = 2;
  private static final int TEXT_WORDS = 3;
  private static final int TEXTS = 4;

  /** In the owner's word: a {@link RawContext} comes just before the frames. */
  private static final int HAS_CONTEXT = 1 << 30;

  /** By the C enum {@code Outcome}. */
  private static final String[] REASONS = {
    "unknown",
    "deeper than 2048 frames",
    "virtual thread's older frames are in the heap",
    "sample buffer full",
    "sampler busy",
    "called from a foreign function",
    "unreadable frame",
    "no caller found for Java code",
    "no caller found for a stub",
    "no caller found for native code",
  };

  /**
   * The innermost frame of a stack whose inlined method was estimated. Readers count it and leave
   * it out.
   */
  public static final String ESTIMATED = "(estimated)";

  /** By the C enum {@code Remark}, from one. */
  private static final String[] REMARKS = {
    "(native frames missing)", "(inlined frames missing)", ESTIMATED
  };

  public static final long INLINED_MISSING = 2L << KIND_BITS | FrameKind.STUB.code();

  /** The outermost frame of a stack that was cut. */
  public static final long TOO_DEEP = 1L << KIND_BITS | FrameKind.BROKEN.code();

  /**
   * Receives the records. Frames are {@code words[from]} to {@code words[to - 1]}, innermost first.
   */
  public interface Listener {
    void method(long key, Method method);

    void cpuSample(RawSample sample, long[] words, int from, int to);

    default void wallSample(RawSample sample, long[] words, int from, int to) {}

    default void mallocSample(RawSample sample, long[] words, int from, int to) {}

    default void callerSample(RawSample sample, long[] words, int from, int to) {}

    /** The whole record of a {@link Measurement}. */
    default void measurement(long[] words, int from, int to) {}
  }

  private RawSamples() {}

  /**
   * Decodes the record at {@code start} and returns where the next begins. Throws {@link
   * IllegalArgumentException} if it is malformed or runs past {@code limit}.
   */
  public static int decode(long[] words, int start, int limit, Listener listener) {
    long length = words[start] >>> TYPE_BITS;
    int first = start + 1;
    if (length < 2 || length > limit - first) {
      throw new IllegalArgumentException("a raw record has a wrong length");
    }
    int end = first + (int) length;
    switch ((byte) words[start]) {
      case CPU_SAMPLE ->
          listener.cpuSample(sample(words, first, end), words, firstFrame(words, first, end), end);
      case WALL_SAMPLE ->
          listener.wallSample(sample(words, first, end), words, firstFrame(words, first, end), end);
      case MALLOC_SAMPLE ->
          listener.mallocSample(
              sample(words, first, end), words, firstFrame(words, first, end), end);
      case CALLER_SAMPLE ->
          listener.callerSample(
              sample(words, first, end), words, firstFrame(words, first, end), end);
      case MEASUREMENT -> listener.measurement(words, first, end);
      case EARLY_STACK -> {}
      case METHOD -> listener.method(words[first], method(words, first + 1, end));
      default -> throw new IllegalArgumentException("a raw record has an unknown type");
    }
    return end;
  }

  /** How many samples a CPU sample's signals stand for. For a young thread it may be none. */
  public static int weight(int signals) {
    return signals & ((1 << WEIGHT_BITS) - 1);
  }

  /** How many of the kernel's ticks they stand for. Only a young thread's stand for any. */
  public static int ticks(int signals) {
    return signals >>> WEIGHT_BITS;
  }

  /** Packs a frame as the walker does, for a key of up to 44 bits. */
  public static long frame(long key, int line, FrameKind kind) {
    return (key << LINE_BITS | (char) line) << KIND_BITS | kind.code();
  }

  public static FrameKind kind(long frame) {
    return FrameKind.of(frame & ((1 << KIND_BITS) - 1));
  }

  /** Whether the frame holds an address: that of a stub or native code. */
  public static boolean isAddress(long frame) {
    return (ADDRESS_KINDS >> (frame & ((1 << KIND_BITS) - 1)) & 1) != 0 && remark(frame) == null;
  }

  /** What a stub's frame says if it is a remark of the walker's, and no code. */
  public static @Nullable String remark(long frame) {
    long number = address(frame);
    boolean isRemark = number > 0 && number <= REMARKS.length && kind(frame) == FrameKind.STUB;
    return isRemark ? REMARKS[(int) number - 1] : null;
  }

  /** The kernel's are negative. */
  public static long address(long frame) {
    return frame >> KIND_BITS;
  }

  public static long key(long frame) {
    return frame >>> (KIND_BITS + LINE_BITS);
  }

  public static int line(long frame) {
    return (char) (frame >>> KIND_BITS);
  }

  /** Why the walk that ended in this broken frame failed. */
  public static String reason(long frame) {
    long outcome = frame >>> KIND_BITS;
    return REASONS[outcome < REASONS.length ? (int) outcome : 0];
  }

  private static int firstFrame(long[] words, int first, int end) {
    int frames =
        endOfOwner(words, first, end)
            + ((words[first + OWNER] & HAS_CONTEXT) == 0 ? 0 : RawContext.WORDS);
    if (frames > end) {
      throw new IllegalArgumentException("a raw record has a wrong length");
    }
    return frames;
  }

  private static int endOfOwner(long[] words, int first, int end) {
    if ((int) words[first + OWNER] >= 0) {
      return first + OWNER + 1;
    }
    int room = end - first - TEXTS;
    if (room < 0 || Long.compareUnsigned(words[first + TEXT_WORDS], room) > 0) {
      throw new IllegalArgumentException("a raw record has a wrong length");
    }
    return first + TEXTS + (int) words[first + TEXT_WORDS];
  }

  private static RawSample sample(long[] words, int first, int end) {
    int tid = (int) words[first + OWNER] & (HAS_CONTEXT - 1);
    int signals = (int) (words[first + OWNER] >>> Integer.SIZE);
    int ownerEnd = endOfOwner(words, first, end);
    RawContext context =
        firstFrame(words, first, end) == ownerEnd ? null : RawContext.read(words, ownerEnd);
    if (ownerEnd == first + OWNER + 1) {
      return new RawSample(words[first], tid, signals, null, "", context);
    }
    String name = "";
    String pin = "";
    try {
      DataInputStream in = texts(words, first + TEXTS, ownerEnd);
      name = in.readUTF();
      pin = in.readUTF().replace('/', '.');
    } catch (IOException e) {
      // The JVM does not check the names of classes that it trusts.
    }
    ThreadIdentity thread = new ThreadIdentity(name, words[first + JAVA_ID], tid, true);
    return new RawSample(words[first], tid, signals, thread.orUnnamed(), pin, context);
  }

  private static Method method(long[] words, int from, int to) {
    try {
      DataInputStream in = texts(words, from, to);
      return new Method(in.readUTF(), in.readUTF(), in.readUTF(), in.readUTF());
    } catch (IOException e) {
      // The JVM does not check the names of classes that it trusts.
      return new Method("", "(method with a malformed name)", "", "");
    }
  }

  private static DataInputStream texts(long[] words, int from, int to) {
    byte[] bytes = new byte[(to - from) * Long.BYTES];
    for (int index = 0; index < bytes.length; index++) {
      bytes[index] = (byte) (words[from + index / Long.BYTES] >>> (8 * (index % Long.BYTES)));
    }
    return new DataInputStream(new ByteArrayInputStream(bytes));
  }
}
