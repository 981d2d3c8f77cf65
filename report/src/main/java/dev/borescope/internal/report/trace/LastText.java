package dev.borescope.internal.report.trace;

import dev.borescope.internal.model.ClockTimes;
import dev.borescope.internal.model.Crash;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Moment;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.history.History;
import dev.borescope.internal.model.history.Sighting;
import dev.borescope.internal.model.history.Track;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.report.Wording;
import dev.borescope.internal.report.crash.CrashReport;
import dev.borescope.internal.report.text.Terms;
import dev.borescope.internal.report.text.Text;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** The final moments as plain text. */
public final class LastText {
  private static final int THREADS_SHOWN = 20;
  private static final int CALLS_SHOWN = 30;
  private static final int FRAMES_SHOWN = 4;
  private static final int CRASH_FRAMES_SHOWN = 6;
  private static final int MAX_INDENT = 20;
  private static final String TIME_OF_DAY = "HH:mm:ss.SSSSSS";

  private final ClockTimes clock = ClockTimes.local();
  private final FinalMoments moments;
  private final boolean all;
  private final long endTime;
  private final String endDay;
  private final StringBuilder out = new StringBuilder();

  private LastText(FinalMoments moments, boolean all) {
    this.moments = moments;
    this.all = all;
    endTime = moments.endTime();
    endDay = dayOf(Instant.EPOCH.plusNanos(endTime));
  }

  public static String of(FinalMoments moments, boolean all) {
    LastText text = new LastText(moments, all);
    text.heading();
    List<FinalMoments.Ending> threads = moments.threads();
    threads.stream().limit(all ? threads.size() : THREADS_SHOWN).forEach(text::thread);
    if (threads.isEmpty()) {
      text.line("");
      text.line("No thread has anything to show.");
    } else if (!all && threads.size() > THREADS_SHOWN) {
      text.line("");
      text.line(
          Text.count(threads.size() - THREADS_SHOWN, "more thread")
              + "; add --all, or --thread NAME.");
    }
    return text.out.toString();
  }

  /** A moment in one line, without its arrow. */
  static String describe(Moment moment) {
    Moment.Detail detail = moment.detail().get();
    Method method = moment.method();
    if (method == null) {
      return detail.text();
    }
    List<String> values = detail.values();
    String list = values == null ? "" : String.join(", ", values);
    return method.qualifiedName()
        + switch (moment.type()) {
          case CALL ->
              (values == null ? "" : "(" + list + ")")
                  + (detail.receiver().isEmpty() ? "" : " on " + detail.receiver());
          case THROW -> list.isEmpty() || list.equals("null") ? " threw" : " threw " + list;
          default -> list.isEmpty() ? "" : " = " + list;
        };
  }

  private void heading() {
    Source source = moments.source();
    line(Wording.source(source));
    Instant end = Instant.EPOCH.plusNanos(endTime);
    String time = clock.format("uuuu-MM-dd " + TIME_OF_DAY, end) + " " + clock.zoneAt(end) + ".";
    Crash crash = moments.crash();
    if (crash != null) {
      line(CrashReport.headline(crash) + "; see " + crash.log() + ".");
      line(CrashReport.explanation(crash));
      CrashReport.frames(crash, all ? Integer.MAX_VALUE : CRASH_FRAMES_SHOWN)
          .forEach(frame -> line("    " + frame));
      line("Last seen at " + time);
    } else if (source.complete()) {
      line("It ends at " + time);
    } else {
      line(
          "It has no end: the JVM, or the attach that recorded it, was killed, crashed or still runs. Last seen at "
              + time);
    }
    History trace = moments.trace();
    line(
        trace == null
            ? "It has no trace; record with --trace to see calls and arguments."
            : TraceSummary.headline(trace));
    moments.warnings().forEach(warning -> line("Warning: " + warning));
  }

  private void thread(FinalMoments.Ending ending) {
    Track track = ending.track();
    line("");
    line(title(ending.thread()) + (track == null ? "" : fate(track)));
    if (track != null) {
      inside(track);
      events(track);
    }
    ending.sightings().forEach(this::sighting);
  }

  private static String title(ThreadIdentity thread) {
    if (thread.javaId() == ThreadIdentity.NO_ID) {
      return '"' + thread.name() + '"';
    }
    String id =
        thread.javaId() >>> 24 == 0
            ? "#" + thread.javaId()
            : "0x" + Long.toHexString(thread.javaId());
    return (thread.name().isEmpty() ? "" : '"' + thread.name() + "\" ")
        + id
        + (thread.virtual() ? ", virtual" : "");
  }

  private static String fate(Track track) {
    return (track.hasEnded() ? ", ended" : "")
        + (track.isDoubtful() ? "; its later events may have been overwritten" : "");
  }

  private void inside(Track track) {
    List<Moment> calls = track.inside();
    if (calls.isEmpty()) {
      return;
    }
    line("  Inside, innermost first:");
    int depth = track.depth();
    for (int index = calls.size() - 1; index >= 0; index--) {
      Moment call = calls.get(index);
      if (all || calls.size() - index < CALLS_SHOWN || index == 0) {
        gap(depth - call.depth() - 1);
        depth = call.depth();
        row(call.time(), "for " + Text.duration(endTime - call.time()), describe(call));
      }
    }
    gap(depth);
  }

  private void gap(int calls) {
    if (calls > 0) {
      line(" ".repeat(33) + "... " + Text.count(calls, "call") + " not shown or not kept");
    }
  }

  private void events(Track track) {
    List<Track.Step> steps = track.recent();
    if (steps.isEmpty()) {
      return;
    }
    line(
        "  Last "
            + steps.size()
            + " of "
            + Text.count(track.events() + track.earlierEvents(), "event")
            + ":");
    int outermost = steps.stream().mapToInt(step -> step.moment().depth()).min().orElse(0);
    for (Track.Step step : steps) {
      Moment moment = step.moment();
      String arrow =
          moment.type() == Moment.Type.EVENT ? "" : moment.type() == Moment.Type.CALL ? "> " : "< ";
      String took = step.nanos() < 0 ? "" : ", after " + Text.duration(step.nanos());
      String indent = "  ".repeat(Math.min(MAX_INDENT, moment.depth() - outermost));
      row(moment.time(), moment.tracepoint(), indent + arrow + describe(moment) + took);
    }
  }

  private void sighting(Sighting sighting) {
    line("  " + title(sighting) + ":");
    List<String> frames = moments.framesOf(sighting);
    row(
        moments.epochNanos(sighting.time()),
        sighting.kind().id(),
        frames.isEmpty() ? "" : frames.get(0));
    frames.stream()
        .limit(all ? frames.size() : FRAMES_SHOWN)
        .skip(1)
        .forEach(frame -> line(" ".repeat(33) + frame));
  }

  private static String title(Sighting sighting) {
    Kind kind = sighting.kind();
    String label = sighting.label();
    String amount = Text.amountInWords(kind, sighting.value());
    if (kind.equals(Kind.LOCKS)) {
      return "Blocked on " + label + " for " + amount;
    }
    if (kind.equals(Kind.WALL)) {
      return "Last seen " + label + ", since";
    }
    String what = kind.title() + (label.isEmpty() ? "" : " (" + label + ")");
    return switch (kind.shape()) {
      case INSTANT -> "Last " + what + " sample" + (kind.hasInterval() ? "" : ", " + amount);
      case INTERVAL -> Terms.capital(what) + ", " + amount + ", until";
      case STATE -> "Last state of " + what + ", since";
      case LEVEL -> "Last rise in " + what + ", by " + amount;
    };
  }

  /** The heading has the day and the zone of the end, so a row says them only if they differ. */
  private void row(long epochNanos, String label, String text) {
    Instant time = Instant.EPOCH.plusNanos(epochNanos);
    String day = dayOf(time);
    String remark = day.equals(endDay) ? "" : "  [" + day + "]";
    line(
        String.format(Locale.ROOT, "    %s  %-11s ", clock.format(TIME_OF_DAY, time), label)
            + text
            + remark);
  }

  private String dayOf(Instant time) {
    return clock.format("uuuu-MM-dd ", time) + clock.zoneAt(time);
  }

  private void line(String text) {
    out.append(Text.printable(text)).append('\n');
  }
}
