package dev.borescope.internal.report;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.report.Summary.HotMethod;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * A profile's own error.
 *
 * @param walks how many stacks were taken
 * @param broken the time whose stack is incomplete, by reason, the largest first
 * @param missed the time that threads' clocks show but no sample caught
 * @param estimated the time that an estimate moved from one inlined method to another
 * @param askedIntervalsNanos the distinct intervals of the recordings, ascending
 * @param achievedIntervalNanos the CPU time per stack taken, or zero if none was, or for another
 *     kind
 * @param isExact whether another tool counted everything, and took no samples
 * @param warnings sentences that a reader must see before the figures
 */
public record Accuracy(
    long walks,
    List<Broken> broken,
    long missed,
    long estimated,
    List<Long> askedIntervalsNanos,
    long achievedIntervalNanos,
    long processCpuNanos,
    long ownCpuNanos,
    boolean safepointBiased,
    boolean isExact,
    List<String> warnings) {

  private static final int NAMES_SHOWN = 3;
  private static final int FEW_WALKS = 100;
  private static final double LARGE_SHARE = 0.1;

  /** Below this much process time, the start of the JVM and clock ticks explain any gap. */
  private static final long NEGLIGIBLE_NANOS = 500_000_000;

  /** Time in stacks whose walk failed or was cut for one reason. */
  public record Broken(String reason, long value) {}

  public long brokenTotal() {
    return broken.stream().mapToLong(Broken::value).sum();
  }

  /** The CPU time in a profile with this total and in Borescope, which overlap while it walks. */
  public long accountedNanos(long total) {
    return Math.max(total, Math.min(processCpuNanos, total + ownCpuNanos));
  }

  /** Half the width of the 95% interval of a share of one half, which is the widest. */
  public double marginOfError() {
    return isExact ? 0 : walks == 0 ? 1 : 1.96 * Math.sqrt(0.25 / walks);
  }

  static Accuracy of(
      Kind kind,
      List<Source> sources,
      long total,
      List<HotMethod> methods,
      List<String> kindsOwnWarnings) {
    List<Broken> broken =
        methods.stream()
            .filter(method -> method.kind() == FrameKind.BROKEN)
            .map(marker -> new Broken(reasonOf(marker.name()), marker.total()))
            .sorted(Comparator.comparingLong(Broken::value).reversed())
            .toList();
    long missed =
        methods.stream()
            .filter(method -> method.kind() == FrameKind.MISSED)
            .mapToLong(HotMethod::total)
            .sum();
    long walks = sum(sources, Source::walks);
    long processCpuNanos = sum(sources, Source::processCpuNanos);
    long ownCpuNanos = sum(sources, Source::ownCpuNanos);
    boolean biased = sources.stream().anyMatch(Source::safepointBiased);

    List<String> warnings = warningsOf(sources);
    warnings.addAll(kindsOwnWarnings);
    if (biased) {
      warnings.add(
          "Stacks were taken at safepoints, so time may be charged to a caller or neighbour of the"
              + " code that spent it.");
    }
    boolean hasInterval =
        sources.stream().anyMatch(source -> source.intervalNanos() > 0) || kind.hasInterval();
    String remedy = hasInterval ? ", or with a shorter --interval." : ".";
    if (walks == 0 && hasInterval) {
      warnings.add("No " + taken(kind) + " was taken. Record for longer" + remedy);
    } else if (walks > 0
        && !Wording.isMeasured(kind)
        && walks < FEW_WALKS
        && sources.stream().allMatch(Source::knowsWalks)
        && (kind.unit() == Kind.Unit.BYTES || (hasInterval && kind.shape() != Kind.Shape.STATE))) {
      warnings.add(
          "With only "
              + Text.count(walks, taken(kind))
              + ", shares are rough. Record for longer"
              + remedy);
    }
    long unplaced = missed + broken.stream().mapToLong(Broken::value).sum();
    if (!Kind.HOLDERS.equals(kind)
        && !Kind.CALLS.equals(kind)
        && !Wording.isMeasured(kind)
        && walks >= FEW_WALKS
        && unplaced > LARGE_SHARE * total) {
      warnings.add(
          Text.percent(unplaced, total)
              + " of the profile has a broken stack or none, so totals may be too low by that much.");
    }
    long unseenNanos = processCpuNanos - total - ownCpuNanos;
    if (Kind.CPU.equals(kind)
        && unseenNanos > Math.max(NEGLIGIBLE_NANOS, LARGE_SHARE * processCpuNanos)) {
      warnings.add(
          Text.percent(unseenNanos, processCpuNanos)
              + " of the process's CPU time is not in this profile.");
    }
    return new Accuracy(
        walks,
        broken,
        missed,
        sum(sources, Source::estimatedNanos),
        sources.stream().map(Source::intervalNanos).filter(n -> n > 0).distinct().sorted().toList(),
        walks == 0 || !Kind.CPU.equals(kind) ? 0 : (total - missed) / walks,
        processCpuNanos,
        ownCpuNanos,
        biased,
        walks == 0 && total > 0 && sources.stream().allMatch(Source::isForeign),
        List.copyOf(warnings));
  }

  /** The noun for what {@link #walks} counts. */
  static String taken(Kind kind) {
    return kind.hasStacks() ? "stack" : "sample";
  }

  /** Each warning once, however many of the recordings have it. */
  private static List<String> warningsOf(List<Source> sources) {
    Map<String, List<String>> names = new LinkedHashMap<>();
    for (Source source : sources) {
      for (String warning : source.warnings()) {
        names.computeIfAbsent(warning, absent -> new ArrayList<>()).add(source.name());
      }
    }
    Map<String, Long> alike =
        names.keySet().stream().collect(groupingBy(Accuracy::withoutFigures, counting()));
    Set<String> folded = new HashSet<>();
    List<String> warnings = new ArrayList<>();
    names.forEach(
        (warning, files) -> {
          long variants = alike.getOrDefault(withoutFigures(warning), 0L);
          if (variants > NAMES_SHOWN && sources.size() > NAMES_SHOWN) {
            if (folded.add(withoutFigures(warning))) {
              warnings.add(
                  files.get(0)
                      + ": "
                      + warning
                      + " There are "
                      + (variants - 1)
                      + " more like this, with other figures.");
            }
            return;
          }
          String which =
              files.size() <= NAMES_SHOWN
                  ? String.join(", ", files)
                  : files.get(0) + " and " + (files.size() - 1) + " others";
          warnings.add(files.size() == sources.size() ? warning : which + ": " + warning);
        });
    return warnings;
  }

  /** Only a count at the start, as of the events that a file's reader left out. */
  private static String withoutFigures(String warning) {
    return warning.replaceFirst("^[\\d,]+ ", "0 ");
  }

  private static String reasonOf(String marker) {
    return marker.substring("[broken: ".length(), marker.length() - "]".length());
  }

  private static long sum(List<Source> sources, ToLongFunction<Source> figure) {
    return sources.stream().mapToLong(figure).sum();
  }
}
