package dev.borescope.internal.report;

import static java.util.stream.Collectors.joining;

import dev.borescope.internal.model.ClockTimes;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.report.Summary.HotLine;
import dev.borescope.internal.report.text.Terms;
import dev.borescope.internal.report.text.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The sentences that the terminal and the page share. They still hold raw text from the target. */
public final class Wording {
  /** One line of a profile's own error. */
  record Fact(String label, String text) {}

  private static final int MAX_LABEL_VALUES = 5;

  /** A log without dates counts from its JVM's start, as if that were in 1970. */
  private static final Instant EARLIEST_DATE = Instant.EPOCH.plus(Duration.ofDays(20 * 365));

  private Wording() {}

  static String title(Summary summary) {
    List<Source> sources = summary.sources();
    return sources.size() == 1 ? program(sources.get(0)) : Text.count(sources.size(), "recording");
  }

  static String headline(Summary summary) {
    if (isUnmeasured(summary)) {
      return "Live memory was not measured";
    }
    Kind kind = summary.kind();
    long elapsed = kind.shape() == Kind.Shape.LEVEL ? 0 : elapsedNanos(summary.sources());
    String count =
        kind.hasInterval()
            ? summary.count() == 0 && summary.total() > 0
                ? ""
                : ", " + Text.count(summary.count(), "sample")
            : counted(kind, summary.count());
    return Text.amount(kind, summary.total())
        + ofAmount(summary)
        + (elapsed > 0
            ? " in " + Text.duration(elapsed) + rate(kind, (double) summary.total() / elapsed)
            : "")
        + count
        + (summary.hasThreads() && !Kind.PAUSES.equals(kind)
            ? ", " + Text.count(summary.threads().size(), "thread")
            : "");
  }

  private static String ofAmount(Summary summary) {
    if (summary.isSampledTime()) {
      return " of CPU in counted methods";
    }
    if (Kind.LIVE.equals(summary.kind())) {
      return summary.isForeign() ? " live" : " still live after a collection";
    }
    boolean isLevel = summary.kind().shape() == Kind.Shape.LEVEL;
    return Terms.of(summary.kind()).ofAmount() + (isLevel ? " at the end" : "");
  }

  private static String rate(Kind kind, double perNano) {
    if (Kind.CPU.equals(kind)) {
      return String.format(Locale.ROOT, " (%.2f cores)", perNano);
    }
    return kind.unit() == Kind.Unit.BYTES
        ? " (" + Text.size(Math.round(1e9 * perNano)) + "/s)"
        : "";
  }

  /** Sums up the profile that goes with another, and says how to see all of it. */
  static String companion(Summary companion) {
    if (companion.total() > 0) {
      return headline(companion) + "; see --kind " + companion.kind().id() + ".";
    }
    if (isUnmeasured(companion)) {
      return headline(companion) + ".";
    }
    return Kind.LIVE.equals(companion.kind())
        ? "No sampled object has outlived a collection, or there has been none."
        : "No holder was seen: each wait was over before it could be.";
  }

  private static boolean isUnmeasured(Summary summary) {
    return Kind.LIVE.equals(summary.kind())
        && summary.total() == 0
        && summary.sources().stream()
            .flatMap(source -> source.warnings().stream())
            .anyMatch(warning -> warning.startsWith(Source.UNFOLLOWED_OBJECTS));
  }

  /** The count that goes with an amount, after a comma; empty if it adds nothing. */
  static String counted(Kind kind, long count) {
    String noun = Terms.of(kind).counted();
    return noun.isEmpty()
        ? ""
        : isMeasured(kind) || Kind.PAUSES.equals(kind)
            ? ", " + Text.count(count, noun)
            : andAbout(count, noun);
  }

  /** The same as {@link #about}, after a comma. Empty for zero, as from a file without counts. */
  static String andAbout(long count, String noun) {
    return count == 0 ? "" : ", " + about(count, noun);
  }

  /** An estimated count, to three digits. */
  static String about(long count, String noun) {
    long rounded = BigDecimal.valueOf(count).round(new MathContext(3)).longValue();
    return (count == 0 ? "" : "about ") + Text.count(rounded, noun);
  }

  /** The line that introduces a file. */
  public static String source(Source source) {
    return source.labels().entrySet().stream()
        .map(label -> ", " + label.getKey() + "=" + label.getValue())
        .collect(joining("", origin(source), ""));
  }

  /** Each label's values among many recordings, such as {@code zone=a|b}; empty if none has any. */
  static String labels(List<Source> sources) {
    Map<String, Set<String>> values = new TreeMap<>();
    for (Source source : sources) {
      source
          .labels()
          .forEach((key, value) -> values.computeIfAbsent(key, it -> new TreeSet<>()).add(value));
    }
    return values.entrySet().stream()
        .map(
            label ->
                label.getValue().size() > MAX_LABEL_VALUES
                    ? label.getKey() + " (" + Text.count(label.getValue().size(), "value") + ")"
                    : label.getKey() + "=" + String.join("|", label.getValue()))
        .collect(joining(", "));
  }

  /** Other tools' files leave some of this unsaid, and OpenJ9 takes several lines for its name. */
  private static String origin(Source source) {
    boolean isDated = !source.isForeign() || source.start().isAfter(EARLIEST_DATE);
    return Stream.of(
            source.name() + ": " + program(source),
            source.pid() > 0 ? "pid " + source.pid() : "",
            source.jvm().lines().findFirst().orElse(""),
            isDated ? ClockTimes.local().toSecond(source.start()) : "")
        .filter(part -> !part.isEmpty())
        .collect(joining(", "));
  }

  static String byTitle(String key) {
    return "By " + key;
  }

  /** A label's value, or the name of the row for what lacks the label. */
  static String orNone(String value) {
    return value.isEmpty() ? "(none)" : value;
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
    long total = summary.total();
    List<Fact> facts = new ArrayList<>();
    List<Fact> broken =
        summary.kind().hasStacks()
            ? List.of(new Fact("Broken stacks", broken(accuracy, total)))
            : List.of();
    if (isMeasured(summary.kind())) {
      String sampled =
          summary.kind().hasStacks()
              ? "; their lines come from a sample of stacks"
              : summary.kind().equals(Kind.TRAFFIC)
                  ? ""
                  : "; CPU and locks are sampled, and percentiles are within 3.2%";
      // Another tool may have kept only some of the calls, and a warning then says which.
      boolean mayLack = summary.isForeign() && !accuracy.warnings().isEmpty();
      facts.add(
          new Fact(
              "Sampling error",
              mayLack ? "see the warnings" : "none in counts and totals" + sampled));
    } else if (accuracy.walks() > 0 && (isSampled(summary.kind()) || summary.isSampledTime())) {
      facts.add(new Fact("Sampling error", samplingError(accuracy, summary.kind())));
      if ((summary.kind().hasInterval() || summary.isSampledTime())
          && !interval(summary).isEmpty()) {
        facts.add(new Fact("Interval", interval(summary)));
      }
      facts.addAll(broken);
    }
    if (accuracy.isExact()) {
      facts.add(new Fact("Sampling error", "none: these are counts, not samples"));
      facts.addAll(broken);
    }
    if (Kind.CPU.equals(summary.kind()) && !summary.isForeign()) {
      String cause = ": on a thread's clock, but caught by no sample";
      String missed =
          accuracy.missed() == 0 ? "none" : Text.percent(accuracy.missed(), total) + cause;
      facts.add(new Fact("Not sampled", missed));
    }
    if (accuracy.estimated() > 0) {
      String cause = ": moved between inlined methods and their callers, by their bytecodes";
      facts.add(new Fact("Estimated", Text.percent(accuracy.estimated(), total) + cause));
    }
    TimingTable timing = summary.timing();
    if (timing != null) {
      facts.addAll(timing.facts());
    }
    facts.addAll(costs(summary));
    if (summary.kind().hasInterval() && summary.kind().hasStacks()) {
      String otherwise = summary.isForeign() ? "none known" : "none";
      facts.add(new Fact("Safepoint bias", accuracy.safepointBiased() ? "yes" : otherwise));
    }
    return facts;
  }

  private static List<Fact> costs(Summary summary) {
    long process = summary.accuracy().processCpuNanos();
    long own = summary.accuracy().ownCpuNanos();
    if (summary.isFiltered()) {
      return List.of();
    }
    String ofProcess = " of the process's " + Text.duration(process) + " of CPU";
    if (!Kind.CPU.equals(summary.kind())) {
      String share = Text.percent(own, process) + ofProcess;
      return process == 0 ? List.of() : List.of(new Fact("Borescope's CPU", share));
    }
    if (process == 0) {
      return List.of(new Fact("Accounted for", "unknown: the process's CPU time was not recorded"));
    }
    return List.of(
        new Fact(
            "Accounted for",
            Text.percent(summary.accuracy().accountedNanos(summary.total()), process) + ofProcess),
        new Fact(
            "Borescope's CPU",
            Text.percent(own, process) + " of that (" + Text.duration(own) + ")"));
  }

  /** Whether its amounts are exact, and only its stacks sampled. */
  static boolean isMeasured(Kind kind) {
    return kind.isMadeWith(Kind.REQUESTS);
  }

  static boolean isSampled(Kind kind) {
    return !Kind.TIME.equals(kind) && !Kind.CALLS.equals(kind);
  }

  /** The accuracy in one line. */
  static String briefAccuracy(Summary summary) {
    Accuracy accuracy = summary.accuracy();
    return String.format(
        Locale.ROOT,
        "Sampling error up to %.1f points; %s broken stacks; %s not sampled.",
        100 * accuracy.marginOfError(),
        Text.percent(accuracy.brokenTotal(), summary.total()),
        Text.percent(accuracy.missed(), summary.total()));
  }

  private static String samplingError(Accuracy accuracy, Kind kind) {
    return String.format(
        Locale.ROOT,
        "up to %.1f points on a share (95%% confidence, %s)",
        100 * accuracy.marginOfError(),
        Text.count(accuracy.walks(), Accuracy.taken(kind)));
  }

  private static String interval(Summary summary) {
    Accuracy accuracy = summary.accuracy();
    String asked =
        accuracy.askedIntervalsNanos().stream().map(Text::duration).collect(joining(" and "));
    long achieved = accuracy.achievedIntervalNanos();
    return achieved == 0 || summary.isForeign()
        ? asked
        : asked + " asked, " + Text.duration(achieved) + " achieved";
  }

  private static String broken(Accuracy accuracy, long total) {
    if (accuracy.broken().isEmpty()) {
      return "none";
    }
    return Text.percent(accuracy.brokenTotal(), total)
        + accuracy.broken().stream()
            .map(broken -> broken.reason() + " " + Text.percent(broken.value(), total))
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
