package dev.borescope.internal.recording.bore;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.TypeNames;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Something that a thread did, as {@code measurements.c} put it in the ring.
 *
 * @param nanoTime when it ended
 * @param token the recorder's own, or zero
 */
public record Measurement(
    Kind kind,
    long nanoTime,
    ThreadIdentity thread,
    LabelSet labels,
    long count,
    long value,
    long token) {
  /** The agent's listeners and probes are never deeper than this. */
  public static final int MAX_OWN_FRAMES = 24;

  /** A stack for a recorder to keep. Its count and value are the recorder's, and no file has it. */
  public static final Kind SITE =
      new Kind("site", "site", Kind.Unit.COUNT, Kind.Shape.INSTANT, "site");

  private static final int TIME = 0;
  private static final int SHAPE = 1;
  private static final int COUNT = 2;
  private static final int VALUE = 3;
  private static final int TOKEN = 4;
  private static final int JAVA_ID = 5;
  private static final int TEXTS = 6;

  // SHAPE is [kernel id:32 has context:1 words of text:29 virtual:1 the class is the monitor:1].
  private static final int IS_MONITOR = 1;
  private static final int IS_VIRTUAL = 2;
  private static final int FLAG_BITS = 2;

  /** Most records repeat their texts, which then cost no time and share their strings. */
  private static final @Nullable Texts[] RECENT = new Texts[256];

  private static final class Texts {
    final long[] words;
    final @Nullable Kind kind;
    final String thread;
    final LabelSet type;
    final LabelSet monitor;

    Texts(long[] words) {
      this.words = words;
      ByteBuffer bytes = ByteBuffer.allocate(words.length * Long.BYTES);
      bytes.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().put(words);
      DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.array()));
      String id = next(in, "");
      kind = id.equals(SITE.id()) ? SITE : Kind.builtIn(id);
      String name = next(in, "");
      thread = name.isEmpty() ? ThreadIdentity.UNNAMED : name;
      String className = nameOf(next(in, ""));
      type = LabelSet.EMPTY.with(LabelSet.CLASS, className);
      monitor = LabelSet.EMPTY.with(LabelSet.CLASS, "class " + className);
    }

    /** The JVM does not check the names of classes that it trusts. */
    private static String next(DataInputStream in, String ifMalformed) {
      try {
        return in.readUTF();
      } catch (IOException e) {
        return ifMalformed;
      }
    }
  }

  /**
   * Reads the record from {@code words[from]} to {@code words[to - 1]}. Returns null for a kind
   * that this release does not have.
   */
  public static @Nullable Measurement read(long[] words, int from, int to) {
    if (to - from < TEXTS || firstFrame(words, from) > to) {
      throw new IllegalArgumentException("a raw record has a wrong length");
    }
    Texts texts = textsOf(words, from + TEXTS, endOfTexts(words, from));
    if (texts.kind == null) {
      return null;
    }
    long shape = words[from + SHAPE];
    boolean virtual = (shape & IS_VIRTUAL) != 0;
    return new Measurement(
        texts.kind,
        words[from + TIME],
        new ThreadIdentity(texts.thread, words[from + JAVA_ID], shape >>> Integer.SIZE, virtual),
        (shape & IS_MONITOR) == 0 ? texts.type : texts.monitor,
        words[from + COUNT],
        words[from + VALUE],
        words[from + TOKEN]);
  }

  public static int firstFrame(long[] words, int from) {
    return endOfTexts(words, from) + ((int) words[from + SHAPE] < 0 ? RawContext.WORDS : 0);
  }

  /** For a record that {@link #read} has taken. */
  public static @Nullable RawContext contextOf(long[] words, int from) {
    return (int) words[from + SHAPE] < 0 ? RawContext.read(words, endOfTexts(words, from)) : null;
  }

  private static int endOfTexts(long[] words, int from) {
    return from + TEXTS + (((int) words[from + SHAPE] & Integer.MAX_VALUE) >>> FLAG_BITS);
  }

  /** As a sample that ended at a time of the recording. An interval's value is its length. */
  public Sample endingAt(long end, int stack) {
    long nanos = kind.shape() == Kind.Shape.INTERVAL ? Math.max(0, Math.min(value, end)) : 0;
    return new Sample(kind, end - nanos, nanos, thread, stack, labels, null, count, value);
  }

  /** Turns a JVMTI signature into what {@link Class#getTypeName} gives. */
  static String nameOf(String signature) {
    int dimensions = 0;
    while (signature.startsWith("[", dimensions)) {
      dimensions++;
    }
    String element = signature.substring(dimensions);
    String keyword = TypeNames.keyword(element);
    boolean isPrimitive = !keyword.equals(element);
    if (!isPrimitive && element.length() < 3) {
      return "(class with a malformed name)";
    }
    // A hidden class's signature has a dot where its name has a slash.
    String name =
        isPrimitive
            ? keyword
            : element
                .substring(1, element.length() - 1)
                .replace('.', ';')
                .replace('/', '.')
                .replace(';', '/');
    return name + "[]".repeat(dimensions);
  }

  private static Texts textsOf(long[] words, int from, int to) {
    long hash = 0;
    for (int index = from; index < to; index++) {
      hash = (hash + words[index]) * 0x9E3779B97F4A7C15L;
    }
    int slot = (int) (hash >>> 56);
    Texts texts = RECENT[slot];
    if (texts == null || !Arrays.equals(texts.words, 0, texts.words.length, words, from, to)) {
      texts = new Texts(Arrays.copyOfRange(words, from, to));
      RECENT[slot] = texts;
    }
    return texts;
  }
}
