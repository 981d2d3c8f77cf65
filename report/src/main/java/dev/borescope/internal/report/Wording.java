package dev.borescope.internal.report;

import static java.util.stream.Collectors.joining;

import dev.borescope.internal.recording.FrameKind;
import dev.borescope.internal.recording.Source;
import dev.borescope.internal.report.Summary.HotLine;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The sentences that the terminal and the page share. They still hold raw text from the target. */
final class Wording {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /** One line of a profile's own error. */
  record Fact(String label, String text) {}

  private Wording() {}

  static String title(Summary summary) {
    List<Source> sources = summary.sources();
    return sources.size() == 1 ? program(sources.get(0)) : Text.count(sources.size(), "recording");
  }

  static String headline(Summary summary) {
    String cpu = Text.duration(summary.cpuNanos()) + " of CPU";
    long elapsed = elapsedNanos(summary.sources());
    if (elapsed > 0) {
      double cores = (double) summary.cpuNanos() / elapsed;
      cpu += String.format(Locale.ROOT, " in %s (%.2f cores)", Text.duration(elapsed), cores);
    }
    return cpu
        + ", "
        + Text.count(summary.samples(), "sample")
        + ", "
        + Text.count(summary.threads().size(), "thread");
  }

  static String source(Source source) {
    return String.format(
        Locale.ROOT,
        "%s: %s, pid %d, %s, %s",
        source.name(),
        program(source),
        source.pid(),
        source.jvm().isEmpty() ? "unknown JVM" : source.jvm(),
        TIME.format(source.start()));
  }

  static String place(HotLine line) {
    return (line.file().isEmpty() ? "line " : line.file() + ":") + line.line();
  }

  /** The name of a kind in JSON and in the page's style sheet. */
  static String id(FrameKind kind) {
    return kind.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static String label(FrameKind kind) {
    return switch (kind) {
      case INTERPRETED -> "interpreted";
      case C1 -> "compiled by C1";
      case C2 -> "compiled by C2";
      case INLINED -> "inlined";
      case NATIVE_METHOD -> "native method";
      case JAVA -> "Java";
      case STUB -> "JVM stub";
      case NATIVE -> "native code";
      case BROKEN -> "broken stack";
      case MISSED -> "not sampled";
      case THREAD -> "thread outside Java";
    };
  }

  static List<Fact> accuracy(Summary summary) {
    Accuracy accuracy = summary.accuracy();
    long cpuNanos = summary.cpuNanos();
    List<Fact> facts = new ArrayList<>();
    if (accuracy.walks() > 0) {
      facts.add(new Fact("Sampling error", samplingError(accuracy)));
      facts.add(new Fact("Interval", interval(accuracy)));
      facts.add(new Fact("Broken stacks", broken(accuracy, cpuNanos)));
    }
    facts.add(
        new Fact(
            "Not sampled",
            accuracy.missedNanos() == 0
                ? "none"
                : Text.percent(accuracy.missedNanos(), cpuNanos)
                    + ": on a thread's clock, but caught by no sample"));
    long process = accuracy.processCpuNanos();
    if (process > 0) {
      String ofProcess = " of the process's " + Text.duration(process) + " of CPU";
      facts.add(new Fact("Accounted for", Text.percent(cpuNanos, process) + ofProcess));
      long own = accuracy.ownCpuNanos();
      facts.add(
          new Fact(
              "Borescope's CPU",
              Text.percent(own, process) + " of that (" + Text.duration(own) + ")"));
    } else {
      facts.add(new Fact("Accounted for", "unknown: the process's CPU time was not recorded"));
    }
    facts.add(new Fact("Safepoint bias", accuracy.safepointBiased() ? "yes" : "none"));
    return facts;
  }

  /** The accuracy in one line. */
  static String briefAccuracy(Summary summary) {
    Accuracy accuracy = summary.accuracy();
    return String.format(
        Locale.ROOT,
        "Sampling error up to %.1f points; %s broken stacks; %s not sampled.",
        100 * accuracy.marginOfError(),
        Text.percent(accuracy.brokenNanos(), summary.cpuNanos()),
        Text.percent(accuracy.missedNanos(), summary.cpuNanos()));
  }

  private static String samplingError(Accuracy accuracy) {
    return String.format(
        Locale.ROOT,
        "up to %.1f points on a share (95%% confidence, %s)",
        100 * accuracy.marginOfError(),
        Text.count(accuracy.walks(), "stack"));
  }

  private static String interval(Accuracy accuracy) {
    return accuracy.askedIntervalsNanos().stream().map(Text::duration).collect(joining(" and "))
        + " asked, "
        + Text.duration(accuracy.achievedIntervalNanos())
        + " achieved";
  }

  private static String broken(Accuracy accuracy, long cpuNanos) {
    if (accuracy.broken().isEmpty()) {
      return "none";
    }
    return Text.percent(accuracy.brokenNanos(), cpuNanos)
        + accuracy.broken().stream()
            .map(broken -> broken.reason() + " " + Text.percent(broken.nanos(), cpuNanos))
            .collect(joining(", ", " (", ")"));
  }

  private static String program(Source source) {
    return source.program().isEmpty() ? "unknown program" : source.program();
  }

  /** The time during which any recording ran: overlaps count once, and gaps not at all. */
  private static long elapsedNanos(List<Source> sources) {
    long elapsed = 0;
    Instant covered = Instant.MIN;
    for (Source source : sources.stream().sorted(Comparator.comparing(Source::start)).toList()) {
      Instant from = source.start().isAfter(covered) ? source.start() : covered;
      Instant to = source.start().plusNanos(source.durationNanos());
      if (to.isAfter(from)) {
        elapsed += Duration.between(from, to).toNanos();
        covered = to;
      }
    }
    return elapsed;
  }
}
