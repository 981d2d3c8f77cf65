package dev.borescope.internal.report.causes;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.borescope.internal.model.Source;
import dev.borescope.internal.recording.filter.Period;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;

/** Joins the files into which one JVM's recording was rotated. */
final class Runs {
  private static final long SEAM_NANOS = 1_000_000_000;

  private Runs() {}

  /** Each run's files, the earliest first. */
  static List<List<Source>> of(Collection<Source> files) {
    List<List<Source>> runs = new ArrayList<>();
    files.stream()
        .sorted(Comparator.comparing(Source::start))
        .collect(
            groupingBy(
                it -> List.of(it.pid(), it.program(), it.labels()), LinkedHashMap::new, toList()))
        .values()
        .forEach(alike -> split(alike, runs));
    return runs;
  }

  /** Containers share a pid. If alike files overlap, there is no telling which follows which. */
  private static void split(List<Source> alike, List<List<Source>> runs) {
    boolean overlap = false;
    for (int at = 1; at < alike.size(); at++) {
      overlap |= gapBefore(alike, at) < -SEAM_NANOS;
    }
    int first = 0;
    for (int at = 1; at <= alike.size(); at++) {
      if (at == alike.size() || overlap || gapBefore(alike, at) > SEAM_NANOS) {
        runs.add(alike.subList(first, at));
        first = at;
      }
    }
  }

  private static long gapBefore(List<Source> files, int at) {
    return Period.of(files.get(at)).from() - Period.of(files.get(at - 1)).to();
  }
}
