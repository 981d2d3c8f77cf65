package dev.borescope.internal.report.heap;

import static dev.borescope.internal.report.heap.Lines.named;
import static dev.borescope.internal.report.text.Text.number;

import dev.borescope.internal.heap.analysis.Inspection;
import dev.borescope.internal.heap.analysis.Item;
import dev.borescope.internal.heap.analysis.Threads;
import dev.borescope.internal.report.text.Text;
import java.util.Locale;
import java.util.Objects;

/** An object, and threads with their locals, as text. */
public final class ObjectsText {
  private ObjectsText() {}

  public static String object(Inspection inspection) {
    Item item = inspection.object();
    Lines lines = new Lines().add(named(item));
    lines.add(
        "  "
            + Text.size(item.shallowBytes())
            + " shallow, "
            + (inspection.reachable()
                ? Text.size(item.retainedBytes()) + " retained"
                : "unreachable"));
    if (inspection.root() != null) {
      lines.add("  a root (" + inspection.root() + ")");
    }
    if (inspection.dominator() != null) {
      lines.add("  dominated by " + named(inspection.dominator()));
    }
    if (inspection.allocation() != null) {
      lines.gap("Allocated at");
      inspection.allocation().stack().forEach(frame -> lines.add("  " + frame));
    }
    long length = Objects.requireNonNullElse(inspection.length(), 0L);
    if (inspection.text() != null) {
      lines.gap("Text, " + Text.count(length, "character"));
      inspection.text().lines().forEach(line -> lines.add("  " + line));
      lines.more("  ", length - inspection.text().length());
    } else if (inspection.length() != null) {
      lines.gap(Text.count(length, "element"));
      inspection.elements().forEach(member -> lines.add(member(member)));
      if (length > 0 && inspection.elements().isEmpty()) {
        lines.add("  The dump has no values.");
      } else {
        lines.more("  ", length - inspection.elements().size());
      }
    }
    if (!inspection.fields().isEmpty()) {
      lines.gap("Fields");
      inspection.fields().forEach(member -> lines.add(member(member)));
    }
    lines.gap(
        inspection.referrerCount() == 0
            ? "No field or element refers to it."
            : Text.count(inspection.referrerCount(), "referrer"));
    for (Inspection.Referrer referrer : inspection.referrers()) {
      lines.add("  " + referrer(referrer));
    }
    return lines.more("  ", inspection.referrerCount() - inspection.referrers().size()).toString();
  }

  static String referrer(Inspection.Referrer referrer) {
    return referrer.field()
        + " of "
        + named(referrer.object())
        + (referrer.key() == null ? "" : ", under the key " + referrer.key())
        + (referrer.weak() ? " (weak)" : "")
        + (referrer.reachable() ? "" : " (unreachable)");
  }

  /** Lists so many locals of a frame, and only frames with locals after so many. */
  public static String threads(Threads threads, int depth) {
    long count = threads.platformThreads() + threads.virtualThreads();
    Lines lines = new Lines();
    String virtual =
        threads.virtualThreads() == 0
            ? ""
            : " and " + Text.count(threads.virtualThreads(), "virtual thread");
    lines.add(
        Text.count(threads.platformThreads(), "platform thread")
            + virtual
            + ", retaining "
            + Text.size(threads.retainedBytes()));
    for (Threads.JavaThread thread : threads.threads()) {
      String locals =
          thread.threadLocalBytes() == 0
              ? ""
              : ", " + Text.size(thread.threadLocalBytes()) + " of it in thread-locals";
      lines.gap(
          named(thread.thread())
              + " retains "
              + Text.size(thread.thread().retainedBytes())
              + locals);
      if (thread.frames().isEmpty()) {
        lines.add("  The dump has no stack for it.");
      }
      frames(thread, depth, lines);
    }
    return lines.more("", count - threads.threads().size()).toString();
  }

  /** Past the depth, a frame is shown only if a local there has a tenth of the thread's bytes. */
  private static void frames(Threads.JavaThread thread, int depth, Lines lines) {
    long least = thread.thread().retainedBytes() / 10;
    int skipped = 0;
    for (int at = 0; at < thread.frames().size(); at++) {
      Threads.Frame frame = thread.frames().get(at);
      if (at >= depth
          && frame.locals().stream()
              .noneMatch(local -> !local.shared() && local.object().retainedBytes() > least)) {
        skipped++;
        continue;
      }
      skip(skipped, lines);
      skipped = 0;
      lines.add(frame.name().isEmpty() ? "  outside any frame" : "  at " + frame.name());
      for (Threads.Local local : frame.locals()) {
        lines.add(
            String.format(Locale.ROOT, "    %9s  ", Text.size(local.object().retainedBytes()))
                + named(local.object())
                + (local.shared() ? " (also held elsewhere)" : ""));
      }
    }
    skip(skipped, lines);
  }

  private static void skip(int frames, Lines lines) {
    if (frames > 0) {
      lines.add("  ... " + Text.count(frames, "frame") + "; --depth shows them");
    }
  }

  private static String member(Inspection.Member member) {
    Inspection.Value key = member.key();
    return "  " + (key == null ? member.name() : brief(key)) + " = " + value(member.value());
  }

  private static String brief(Inspection.Value value) {
    if (value.summary() != null && value.object() != null) {
      return value.summary() + " " + value.object().id();
    }
    return value.literal() != null ? value.literal() : value(value);
  }

  private static String value(Inspection.Value value) {
    Item item = value.object();
    if (item == null) {
      return Objects.requireNonNullElse(value.literal(), "null");
    }
    if (value.literal() != null) {
      return value.literal() + "  (" + named(item) + ")";
    }
    String size = value.size() == null ? "" : ", size " + number(value.size());
    return named(item)
        + size
        + (item.retainedBytes() == 0 ? "" : ", retains " + Text.size(item.retainedBytes()));
  }
}
