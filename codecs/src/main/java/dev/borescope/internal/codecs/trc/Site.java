package dev.borescope.internal.codecs.trc;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A tracepoint as a file names it. One pass over a file has one instance for each.
 *
 * @param index counts a pass's sites from 0, for keeping things about them in a list
 * @param id such as {@code mt.3}, or {@code j9util(j9vm).7} for a component linked into another
 * @param tracepoint from the catalogue; if that lacks it, of the type {@link TracepointType#ERROR}
 *     or {@link TracepointType#APP_TRACE}
 */
public record Site(int index, String id, Tracepoint tracepoint) {
  private static final int NAMES_SHOWN = 5;

  public boolean isCatalogued() {
    return tracepoint.type() != TracepointType.ERROR
        && tracepoint.type() != TracepointType.APP_TRACE;
  }

  /** A warning that names what the catalogues lack, unless they have all of these. */
  public static Optional<String> warningOf(Stream<Site> sites, String remedy) {
    List<String> unknown =
        sites.filter(site -> !site.isCatalogued()).map(Site::missingName).distinct().toList();
    if (unknown.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "No catalogue has "
            + String.join(", ", unknown.subList(0, Math.min(NAMES_SHOWN, unknown.size())))
            + (unknown.size() > NAMES_SHOWN ? " and others" : "")
            + ". Unless that is an application's own trace, "
            + remedy);
  }

  /** This tracepoint, or its whole component. */
  private String missingName() {
    return tracepoint.type() == TracepointType.ERROR
        ? tracepoint.toString()
        : tracepoint.component();
  }
}
