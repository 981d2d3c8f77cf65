package dev.borescope.internal.recording.box;

import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.options.trace.Tracepoints;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A view of one record's words, which decodes its values only when asked. Words that are malformed
 * give fewer values, never an exception.
 */
public final class TraceRecord {
  private static final int FIRST_VALUE = 2;

  private final long[] words;
  private final int start;
  private final Names names;

  /** The words must not change while this is in use. */
  public TraceRecord(long[] words, int start, Names names) {
    this.words = words;
    this.start = start;
    this.names = names;
  }

  public int kind() {
    return Box.kind(words[start]);
  }

  public boolean has(int flag) {
    return (Box.flags(words[start]) & flag) != 0;
  }

  public int depth() {
    return Box.depth(words[start]);
  }

  public int id() {
    return Box.id(words[start]);
  }

  /** By {@link System#nanoTime} in the traced JVM. */
  public long time() {
    return words[start + 1];
  }

  public boolean isMethod() {
    return kind() >= Box.ENTRY && kind() <= Box.THROWN;
  }

  public boolean isStatic() {
    return (id() & Box.IS_STATIC) != 0;
  }

  public Method method() {
    return names.method(id());
  }

  /** The index of its tracepoint; for a method, that of the entry or exit itself. */
  public int head() {
    return isMethod() ? headOf(kind(), id()) : id();
  }

  /** The index of the tracepoint of a method's values. */
  public int detail() {
    boolean ofString = kind() == Box.ENTRY && !isStatic() && (byte) word(FIRST_VALUE) == Box.STRING;
    return detailOf(kind(), id(), ofString);
  }

  /** The index of the tracepoint of a method's entry or exit. */
  public static int headOf(int kind, int methodId) {
    int instance =
        kind == Box.ENTRY
            ? Tracepoints.METHOD_ENTRY
            : kind == Box.EXIT ? Tracepoints.METHOD_EXIT : Tracepoints.METHOD_THROWN;
    return instance
        + (methodId & Box.IS_STATIC) * Tracepoints.STATIC_ENTRY
        + (methodId >= Box.IS_NATIVE ? Tracepoints.OF_NATIVE : 0);
  }

  /** The index of the tracepoint of a method's arguments, result or exception. */
  public static int detailOf(int kind, int methodId, boolean ofString) {
    if (kind != Box.ENTRY) {
      return kind == Box.EXIT ? Tracepoints.RETURN_VALUE : Tracepoints.THROWN_VALUE;
    }
    return ofString
        ? Tracepoints.STRING_ARGUMENTS
        : Tracepoints.METHOD_ARGUMENTS + (methodId & Box.IS_STATIC);
  }

  /** The identity hash of {@code this} at an entry; zero in a constructor. */
  public int receiverHash() {
    return (int) (word(FIRST_VALUE) >>> 32);
  }

  /** A tracepoint's values; at an entry any receiver, then the arguments; at an exit the result. */
  public List<Value> values() {
    List<Value> values = new ArrayList<>();
    String types = isMethod() ? types() : "";
    int count = isMethod() ? types.length() : Integer.MAX_VALUE;
    for (int at = FIRST_VALUE; at < Box.length(words[start]) && values.size() < count; ) {
      char type = isMethod() ? types.charAt(values.size()) : 'L';
      if (type == 'L') {
        at = addTagged(at, values);
      } else {
        values.add(Value.primitive(type, word(at++)));
      }
    }
    return values;
  }

  /** How many values a method's record would have, if none was left out for its length. */
  public int expectedValues() {
    return types().length();
  }

  /** Whether a method's arguments or result were masked. A limit of length never takes them all. */
  public boolean isMasked() {
    int receivers = kind() == Box.ENTRY && !isStatic() ? 1 : 0;
    return expectedValues() > receivers && values().size() == receivers;
  }

  /** For a record of a thread: who wrote those that follow. */
  public ThreadIdentity thread() {
    List<Value> name = new ArrayList<>();
    addTagged(FIRST_VALUE + 2, name);
    return new ThreadIdentity(
        Objects.toString(name.get(0).text(), ""),
        word(FIRST_VALUE),
        ThreadIdentity.NO_ID,
        id() != 0);
  }

  /** For a record of a thread: how many events it had written before. */
  public long earlierEvents() {
    return word(FIRST_VALUE + 1);
  }

  /** One letter for each value, with L for any reference. */
  private String types() {
    if (kind() == Box.THROWN) {
      return "L";
    }
    String descriptor = method().descriptor();
    int close = descriptor.indexOf(')');
    boolean entry = kind() == Box.ENTRY;
    StringBuilder types = new StringBuilder(entry && !isStatic() ? "L" : "");
    for (int at = entry ? 1 : close + 1; at < (entry ? close : descriptor.length()); at++) {
      char type = descriptor.charAt(at);
      if (type != '[' && type != 'V') {
        types.append(at > 0 && descriptor.charAt(at - 1) == '[' ? 'L' : type);
      }
      at = type == 'L' ? Math.max(at, descriptor.indexOf(';', at)) : at;
    }
    return types.toString();
  }

  /** Returns the position after the value. */
  private int addTagged(int position, List<Value> values) {
    int at = position;
    long first = word(at++);
    int tag = (int) first & 0xFF;
    int hash = (int) (first >>> 32);
    int classId = (int) first >>> 8;
    String className = tag == Box.STRING || classId == 0 ? "" : names.className(classId);
    long string = tag == Box.LABELLED ? word(at++) : first;
    if ((byte) string != Box.STRING) {
      values.add(new Value(tag, tag > Box.LABELLED ? word(at++) : 0, className, hash, null, false));
      return at;
    }
    char[] text = new char[(int) string >>> 8 & 0xFFF];
    for (int index = 0; index < text.length; index++) {
      text[index] =
          (char) (word(at + index / Box.CHARS_PER_WORD) >>> (16 * (index % Box.CHARS_PER_WORD)));
    }
    boolean cut = ((int) string >>> 8 & Box.CUT) != 0;
    long length = tag == Box.LABELLED ? string >> 32 : 0;
    values.add(new Value(tag, length, className, hash, new String(text), cut));
    return at + (text.length + Box.CHARS_PER_WORD - 1) / Box.CHARS_PER_WORD;
  }

  private long word(int at) {
    return at < Box.length(words[start]) ? words[start + at] : 0;
  }
}
