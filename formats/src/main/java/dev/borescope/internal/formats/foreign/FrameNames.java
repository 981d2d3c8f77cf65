package dev.borescope.internal.formats.foreign;

import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.stacks.DisplayNames;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes frames and stacks of the names that other tools give them, async-profiler above all. */
public final class FrameNames {
  /** As in a recording. */
  public static final int MAX_DEPTH = 65_536;

  private static final String BROKEN = "[broken: ";
  private static final Pattern THREAD = Pattern.compile("\\[(.*?) ?tid=\\d+]");

  /** A class, a method and perhaps a descriptor. A C compiler puts dots in names too. */
  private static final Pattern JAVA_NAME =
      Pattern.compile("([^\\s:()]+)\\.(?!(?:so|cold)$|\\d)([^\\s.:/()]++)(\\([^\\s()]*+\\)\\S+)?");

  /** A line after a name: async-profiler's, or as in a printed stack trace. */
  private static final Pattern LINE =
      Pattern.compile("(?::(\\d{1,9})|\\(([\\w$-]++\\.[a-z]++):(\\d{1,9})\\))$");

  /** What FlameGraph's scripts make of a class and a method in the symbols that perf gets. */
  private static final Pattern PERF_NAME =
      Pattern.compile("(?:L(?=[a-z]\\w*+/))?([^\\s:]++):(?:\\.|::)([^\\s:]++)");

  /** async-profiler's endings for the ways a frame ran. */
  private static final Map<String, FrameKind> ENDINGS =
      Map.of(
          "_[0]", FrameKind.INTERPRETED,
          "_[1]", FrameKind.C1,
          "_[j]", FrameKind.C2,
          "_[i]", FrameKind.INLINED,
          "_[k]", FrameKind.NATIVE);

  private static final int ENDING_LENGTH = 4;

  /** Other languages' profilers name a frame as {@code file.c:12}. */
  private static final Set<String> SOURCE_ENDINGS =
      Set.of("c", "cc", "cpp", "h", "go", "js", "py", "rb", "rs");

  /** What async-profiler puts at the root when its walk fails. Only some formats add brackets. */
  private static final Pattern FAILURE =
      Pattern.compile(
          "\\[?((?:break|unknown|not_walkable)_\\w+|unknown|unexpected_state|GC_active|truncated"
              + "|deoptimization|safepoint|skipped|storage_overflow)]?");

  private static final Set<String> THREAD_STARTS =
      Set.of(
          "clone",
          "clone3",
          "__clone",
          "__clone3",
          "start_thread",
          "thread_start",
          "no_Java_frame");

  private FrameNames() {}

  /** Tells Java's methods from native functions by their look. */
  public static Frame frame(String text, int line, String file) {
    if (text.startsWith("[")) {
      // A thread's name may look like a method's.
      return new Frame(new Method("", text, "", file), line, FrameKind.NATIVE);
    }
    FrameKind stated = ENDINGS.get(endingOf(text));
    String name = stated == null ? text : text.substring(0, text.length() - ENDING_LENGTH);
    if (stated == FrameKind.NATIVE) {
      return new Frame(new Method("", name, "", file), line, FrameKind.NATIVE);
    }
    Matcher perf = PERF_NAME.matcher(name);
    if (perf.matches()) {
      // Its _[j] does not tell the compilers apart.
      return new Frame(
          DisplayNames.of(new Method(perf.group(1), perf.group(2), "", file)),
          line,
          stated == FrameKind.INLINED ? stated : FrameKind.JAVA);
    }
    Matcher place = LINE.matcher(name);
    boolean hasLine = place.find();
    Matcher java = JAVA_NAME.matcher(hasLine ? name.substring(0, place.start()) : name);
    if (!java.matches() && stated == FrameKind.C2 && name.contains("/")) {
      // perf's scripts cut some names short.
      return new Frame(
          DisplayNames.of(new Method(name, "(unknown method)", "", file)), line, FrameKind.JAVA);
    }
    if (!java.matches() || (hasLine && stated == null && SOURCE_ENDINGS.contains(java.group(2)))) {
      // The JVM generated what is marked as Java and has no class, such as its interpreter.
      return new Frame(
          new Method("", name, "", file),
          line,
          stated == FrameKind.C2 ? FrameKind.STUB : FrameKind.NATIVE);
    }
    if (hasLine) {
      line = Integer.parseInt(place.group(place.group(1) != null ? 1 : 3));
      file = Objects.requireNonNullElse(place.group(2), file);
    }
    String descriptor = java.group(3) == null ? "" : java.group(3).replace('|', ';');
    Method method = DisplayNames.of(new Method(java.group(1), java.group(2), descriptor, file));
    return new Frame(method, line, stated == null ? FrameKind.JAVA : stated);
  }

  /** The class in async-profiler's innermost frame of an allocation or a wait, or null. */
  public static @Nullable String classIn(String text) {
    String ending = endingOf(text);
    return ending.equals("_[i]") || ending.equals("_[k]")
        ? DisplayNames.ofClass(text.substring(0, text.length() - ENDING_LENGTH))
        : null;
  }

  /** The thread in async-profiler's {@code [name tid=7]}, or null. */
  public static @Nullable String threadIn(String text) {
    Matcher thread = THREAD.matcher(text);
    if (!thread.matches()) {
      return null;
    }
    return thread.group(1).isEmpty() ? text.substring(1, text.length() - 1) : thread.group(1);
  }

  /**
   * Gives a stack the markers that a recording's would have, in place of the frames that stand for
   * them and where it has no Java frame. Frames are root first.
   */
  public static List<Frame> withMarkers(List<Frame> frames, String thread) {
    if (frames.isEmpty()) {
      return List.of(Frame.broken("no frames"));
    }
    List<Frame> marked = new ArrayList<>(frames);
    Frame root = frames.get(0);
    String name = root.method().name();
    Matcher failure = FAILURE.matcher(name);
    boolean known = !thread.equals(Profile.UNKNOWN_THREAD);
    if (root.kind().isJava() || root.kind().isMarker()) {
      return frames;
    } else if (failure.matches() && isWholeNativeThread(frames.subList(1, frames.size()))) {
      marked.set(0, Frame.thread(known ? thread : "no Java frame"));
    } else if (failure.matches()) {
      marked.set(0, Frame.broken(failure.group(1)));
    } else if (name.startsWith(BROKEN) && name.endsWith("]")) {
      marked.set(0, Frame.broken(name.substring(BROKEN.length(), name.length() - 1)));
    } else if (name.startsWith("[") && name.endsWith("]")) {
      marked.set(0, Frame.thread(name.substring(1, name.length() - 1)));
      if (frames.size() == 2
          && frames.get(1).method().name().equals(Frame.MISSED.method().name())) {
        marked.set(1, Frame.MISSED);
      }
    } else if ((known || THREAD_STARTS.contains(name))
        && frames.stream().noneMatch(frame -> frame.kind().isJava())) {
      marked.add(0, Frame.thread(known ? thread : "no Java frame"));
    }
    return marked;
  }

  /** Datadog's walker reports a failure beneath the start of each of the JVM's own threads. */
  private static boolean isWholeNativeThread(List<Frame> frames) {
    return !frames.isEmpty()
        && frames.get(0).method().name().equals("thread_native_entry")
        && frames.stream().noneMatch(frame -> frame.kind().isJava());
  }

  private static String endingOf(String text) {
    return text.substring(Math.max(0, text.length() - ENDING_LENGTH));
  }
}
