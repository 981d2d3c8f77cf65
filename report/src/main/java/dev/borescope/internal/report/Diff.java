package dev.borescope.internal.report;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.report.Summary.HotMethod;
import dev.borescope.internal.report.Summary.HotThread;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.requests.RequestFigures;
import dev.borescope.internal.report.requests.RequestsDiff;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What changed between two profiles of one kind. Methods are matched by name alone, since lines and
 * files differ between versions and formats. Names are still raw text from the target.
 */
public final class Diff {
  /** Two standard deviations would mark one unchanged method in twenty. */
  static final double DEVIATIONS = 3;

  static final String OUTSIDE_JAVA = "threads outside Java";

  private static final double NOTABLE_RATIO = 1.25;
  private static final double NOTABLE_SHARE = 0.02;

  /** Changes beyond noise come first, and of those the largest. */
  private static final Comparator<Change> ORDER =
      Comparator.comparing(Change::isNoise)
          .thenComparingLong(change -> -Math.abs(change.amount()))
          .thenComparing(Change::name);

  /**
   * One amount in both profiles.
   *
   * @param after scaled, if shares are compared
   * @param noise the difference that sampling alone could make
   */
  public record Change(String name, long before, long after, long noise) {
    public long amount() {
      return after - before;
    }

    public boolean isNoise() {
      return noise > 0 && Math.abs(amount()) <= noise;
    }
  }

  final Profile beforeProfile;
  final Profile afterProfile;
  final Summary before;
  final Summary after;
  final boolean comparesShares;

  /** What the later profile's amounts are multiplied by. */
  final double scale;

  /** The amount that one sample stands for, after scaling. Zero where nothing was sampled. */
  final double beforeWeight;

  final double afterWeight;

  /** Null unless both sides have requests, and the kind is the default or one of theirs. */
  final @Nullable RequestsDiff requests;

  private final Change total;
  private final List<Change> self;

  /**
   * @param comparesShares whether to scale the later profile to the earlier one's total
   */
  public Diff(Profile beforeProfile, Profile afterProfile, boolean comparesShares) {
    this.beforeProfile = beforeProfile;
    this.afterProfile = afterProfile;
    this.comparesShares = comparesShares;
    before = Summary.of(beforeProfile);
    after = Summary.of(afterProfile);
    boolean scales = comparesShares && before.total() > 0 && after.total() > 0;
    scale = scales ? (double) before.total() / after.total() : 1;
    beforeWeight = weightOf(before);
    afterWeight = scale * weightOf(after);
    total = change("the total", before.total(), after.total());
    // Their stacks are too few to compare.
    self = Wording.isMeasured(kind()) ? List.of() : changes(Diff::selfAmounts);
    Profiles earlier = beforeProfile.family();
    Profiles later = afterProfile.family();
    requests =
        List.of(Kind.CPU, Kind.REQUESTS, Kind.SQL).contains(kind())
                && RequestFigures.areIn(earlier)
                && RequestFigures.areIn(later)
            ? new RequestsDiff(
                new RequestFigures(earlier, new Places(earlier)),
                new RequestFigures(later, new Places(later)))
            : null;
  }

  private static double weightOf(Summary summary) {
    Kind kind = summary.kind();
    long interval = summary.sources().stream().mapToLong(Source::intervalNanos).max().orElse(0);
    if (Kind.CALLS.equals(kind)
        || Wording.isMeasured(kind)
        || (Kind.TIME.equals(kind) && interval == 0)) {
      return 0;
    }
    // One walk of a sleeping thread serves for many samples, and each of those is as good as any.
    long walks = summary.accuracy().walks();
    return (kind.shape() == Kind.Shape.STATE && kind.hasInterval()) || walks == 0
        ? interval
        : (double) summary.total() / walks;
  }

  public Kind kind() {
    return before.kind();
  }

  public Change total() {
    return total;
  }

  /** Whether there is anything on each side to compare. */
  public boolean hasBothSides() {
    return before.total() > 0 && after.total() > 0;
  }

  /** By amount in the method's own code. The JIT's and the collector's functions are one row. */
  public List<Change> bySelf() {
    return self;
  }

  /** Java methods, by amount with all that they call. */
  public List<Change> byTotal() {
    if (Wording.isMeasured(kind())) {
      return List.of();
    }
    return changes(
        summary ->
            sums(
                summary.methods().stream().filter(method -> method.kind().isJava()),
                HotMethod::name,
                HotMethod::total));
  }

  /** By state or class. */
  public List<Change> byLabel() {
    return changes(
        summary -> sums(summary.labels().stream(), Summary.Label::name, Summary.Label::value));
  }

  /** By the key that the user asked to sum by. What lacks the label has the empty name. */
  public List<Change> byKey() {
    return changes(
        summary -> sums(summary.byValues().stream(), Summary.Label::name, Summary.Label::value));
  }

  /**
   * The total and the methods that grew, beyond noise, by more than a part of the earlier total.
   */
  public List<Change> grownOver(double fraction) {
    return Stream.concat(Stream.of(total), (Wording.isMeasured(kind()) ? byLabel() : self).stream())
        .filter(change -> !change.isNoise() && change.amount() > fraction * before.total())
        .toList();
  }

  /** Sentences that a reader must see before the figures. */
  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    List<String> earlier = before.accuracy().warnings();
    List<String> later = after.accuracy().warnings();
    earlier.forEach(
        warning -> warnings.add(later.contains(warning) ? warning : "Before: " + warning));
    later.stream()
        .filter(warning -> !earlier.contains(warning))
        .forEach(warning -> warnings.add("After: " + warning));
    warnOfUnseenThreads("Before", before, after, warnings);
    warnOfUnseenThreads("After", after, before, warnings);
    double ratio = (double) durationOf(after) / durationOf(before);
    boolean known = durationOf(before) > 0 && durationOf(after) > 0;
    if (!comparesShares && known && (ratio > NOTABLE_RATIO || ratio < 1 / NOTABLE_RATIO)) {
      warnings.add(
          String.format(
              Locale.ROOT,
              "The later recording is %.2f times as long. Unless both did the same work, compare"
                  + " them with --shares.",
              ratio));
    }
    return warnings;
  }

  /** HPROF and the JDK's JFR sample only Java threads, so the JIT would seem to come or go. */
  private static void warnOfUnseenThreads(
      String side, Summary one, Summary other, List<String> warnings) {
    long unmatched = outsideJava(other);
    if (one.isForeign() && outsideJava(one) == 0 && unmatched > NOTABLE_SHARE * other.total()) {
      warnings.add(
          side
              + ": Its tool may not sample "
              + OUTSIDE_JAVA
              + ", such as the JIT's, which are "
              + Text.percent(unmatched, other.total())
              + " of the other profile. That alone changes the total and every share.");
    }
  }

  private static long outsideJava(Summary summary) {
    return summary.threads().stream().mapToLong(HotThread::outsideJava).sum();
  }

  private static long durationOf(Summary summary) {
    return summary.sources().stream().mapToLong(Source::durationNanos).sum();
  }

  private static Map<String, Long> selfAmounts(Summary summary) {
    Map<String, Long> amounts =
        new HashMap<>(sums(summary.methods().stream(), HotMethod::name, HotMethod::selfUnderJava));
    amounts.put(OUTSIDE_JAVA, outsideJava(summary));
    return amounts;
  }

  private static <T> Map<String, Long> sums(
      Stream<T> rows, Function<T, String> name, ToLongFunction<T> amount) {
    return rows.collect(Collectors.groupingBy(name, Collectors.summingLong(amount)));
  }

  private List<Change> changes(Function<Summary, Map<String, Long>> amounts) {
    Map<String, Long> earlier = amounts.apply(before);
    Map<String, Long> later = amounts.apply(after);
    Set<String> names = new TreeSet<>(earlier.keySet());
    names.addAll(later.keySet());
    return names.stream()
        .map(name -> change(name, earlier.getOrDefault(name, 0L), later.getOrDefault(name, 0L)))
        .filter(change -> change.before() > 0 || change.after() > 0)
        .sorted(ORDER)
        .toList();
  }

  /** Takes each side's samples as a Poisson count, whose variance is the count. */
  private Change change(String name, long earlier, long unscaled) {
    long later = Math.round(scale * unscaled);
    double noise = DEVIATIONS * Math.sqrt(beforeWeight * earlier + afterWeight * later);
    return new Change(name, earlier, later, Math.round(noise));
  }
}
