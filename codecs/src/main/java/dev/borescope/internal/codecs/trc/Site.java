package dev.borescope.internal.codecs.trc;

/**
 * A tracepoint as a file names it. One pass over a file has one instance for each.
 *
 * @param index counts a pass's sites from 0, for keeping things about them in a list
 * @param id such as {@code mt.3}, or {@code j9util(j9vm).7} for a component linked into another
 * @param tracepoint from the catalogue; if that lacks it, of the type {@link TracepointType#ERROR}
 *     or {@link TracepointType#APP_TRACE}
 */
public record Site(int index, String id, Tracepoint tracepoint) {
  public boolean isCatalogued() {
    return tracepoint.type() != TracepointType.ERROR
        && tracepoint.type() != TracepointType.APP_TRACE;
  }

  /** What the catalogues lack, if it is not catalogued: this tracepoint, or its whole component. */
  public String missingName() {
    return tracepoint.type() == TracepointType.ERROR
        ? tracepoint.toString()
        : tracepoint.component();
  }
}
