package dev.borescope.internal.formats.collapsed;

import dev.borescope.internal.recording.BadInputException;
import dev.borescope.internal.recording.Frame;
import dev.borescope.internal.recording.FrameKind;
import dev.borescope.internal.recording.Kind;
import dev.borescope.internal.recording.Method;
import dev.borescope.internal.recording.Profile;
import dev.borescope.internal.recording.Profiles;
import dev.borescope.internal.recording.Source;
import dev.borescope.internal.recording.StackTree;
import dev.borescope.internal.recording.names.DisplayNames;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads collapsed stacks, ours or async-profiler's. The format does not say what it counts, so the
 * caller does, and values are taken as {@link CollapsedWriter} means them.
 */
public final class CollapsedReader {
  private static final long ASSUMED_INTERVAL_NANOS = 10_000_000;
  private static final String BROKEN = "[broken: ";
  private static final Pattern THREAD = Pattern.compile("\\[(.*?) ?tid=\\d+]");
  private static final Pattern JAVA_NAME =
      Pattern.compile("([^\\s:()]+)\\.(?!so$|\\d)([^\\s.:/()]+)");

  /** async-profiler's endings for the ways a frame ran. */
  private static final Map<String, FrameKind> ENDINGS =
      Map.of(
          "_[0]", FrameKind.INTERPRETED,
          "_[1]", FrameKind.C1,
          "_[j]", FrameKind.C2,
          "_[i]", FrameKind.INLINED,
          "_[k]", FrameKind.NATIVE);

  private static final int ENDING_LENGTH = 4;

  private final Profile profile;
  private final StackTree stacks;
  private final long interval;
  private final Map<String, Integer> frames = new HashMap<>();
  private long sum;
  private long rows;

  private CollapsedReader(Profile profile) {
    this.profile = profile;
    stacks = profile.stacks();
    interval = profile.kind().hasInterval() ? ASSUMED_INTERVAL_NANOS : 0;
  }

  /** Whether a text's first line, which must be there whole, is a stack and a number. */
  public static boolean startsLikeCollapsed(String start) {
    String first = start.stripLeading().lines().findFirst().orElse("").strip();
    return valueStart(first) > 0 && first.indexOf('\0') < 0;
  }

  public static void readInto(Profiles profiles, Kind kind, String name, Reader text)
      throws IOException {
    new CollapsedReader(profiles.of(kind)).read(name, new BufferedReader(text));
  }

  private void read(String name, BufferedReader lines) throws IOException {
    List<String> warnings = new ArrayList<>();
    long number = 0;
    long badLine = 0;
    for (String raw = lines.readLine(); raw != null; raw = lines.readLine()) {
      number++;
      String line = raw.strip();
      if (line.isEmpty()) {
        continue;
      }
      // Only the last line may lack its number, which means that the file was cut.
      if (badLine > 0) {
        throw new BadInputException(
            "line "
                + badLine
                + " of "
                + name
                + " does not end in a whole number; mend or delete it");
      }
      int value = valueStart(line);
      if (value < 0) {
        badLine = number;
        continue;
      }
      try {
        add(line.substring(0, value).strip(), Long.parseLong(line.substring(value)));
      } catch (NumberFormatException | ArithmeticException e) {
        throw new BadInputException(
            "line " + number + " of " + name + " has too large a number; mend it");
      }
    }
    if (badLine > 0) {
      warnings.add(
          "The last line has no number, so the file seems cut off. This is what it holds.");
    }
    if (interval > 0) {
      warnings.add(
          "Collapsed stacks do not say what they count. They are taken as samples of 10 ms; give"
              + " --kind if they are bytes or nanoseconds. Shares hold either way.");
    }
    // Each line had at least one sample, which bounds the error.
    long walks = interval > 0 ? sum : profile.kind() == Kind.CALLS ? 0 : rows;
    long samples = interval > 0 ? sum : 0;
    profile.addSource(
        new Source(
            name,
            Source.NO_PID,
            "",
            "",
            Instant.EPOCH,
            0,
            interval,
            false,
            samples,
            walks,
            0,
            0,
            badLine == 0,
            List.copyOf(warnings)));
  }

  /** The index of the number that ends a line, or -1. */
  private static int valueStart(String line) {
    int start = line.length();
    while (start > 0 && line.charAt(start - 1) >= '0' && line.charAt(start - 1) <= '9') {
      start--;
    }
    boolean found =
        start > 1 && start < line.length() && Character.isWhitespace(line.charAt(start - 1));
    return found ? start : -1;
  }

  private void add(String names, long value) {
    String thread = Profile.UNKNOWN_THREAD;
    int stack = StackTree.ROOT;
    String[] path = names.split(";", -1);
    for (int depth = 0; depth < path.length; depth++) {
      String name = path[depth];
      Matcher owner = depth == 0 && path.length > 1 ? THREAD.matcher(name) : null;
      if (owner != null && owner.matches()) {
        thread = owner.group(1);
      } else if (stack == StackTree.ROOT && name.startsWith("[") && name.endsWith("]")) {
        stack = stacks.push(stack, stacks.addFrame(marker(name)));
      } else {
        stack = stacks.push(stack, frames.computeIfAbsent(name, n -> stacks.addFrame(frame(n))));
      }
    }
    long amount = Math.multiplyExact(value, Math.max(1, interval));
    profile.add(stack, profile.addGroup(thread, ""), interval > 0 ? value : 0, amount);
    sum = Math.addExact(sum, value);
    rows++;
  }

  private static Frame marker(String name) {
    int end = name.length() - 1;
    return name.startsWith(BROKEN)
        ? Frame.broken(name.substring(BROKEN.length(), end))
        : Frame.thread(name.substring(1, end));
  }

  private static Frame frame(String text) {
    if (text.equals(Frame.MISSED.method().name())) {
      return Frame.MISSED;
    }
    int ending = Math.max(0, text.length() - ENDING_LENGTH);
    FrameKind stated = ENDINGS.get(text.substring(ending));
    String name = stated == null ? text : text.substring(0, ending);
    Matcher java = JAVA_NAME.matcher(name);
    if (stated == FrameKind.NATIVE || !java.matches()) {
      return new Frame(new Method("", name, "", ""), Frame.NO_LINE, FrameKind.NATIVE);
    }
    Method method = DisplayNames.of(new Method(java.group(1), java.group(2), "", ""));
    return new Frame(method, Frame.NO_LINE, stated == null ? FrameKind.JAVA : stated);
  }
}
