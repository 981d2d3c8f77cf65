package dev.borescope.internal.report.requests;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.RequestLabels;
import dev.borescope.internal.model.ThreadStates;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.text.Text;

/** Says what is behind one {@link Part} of some requests' time. */
final class Details {
  private Details() {}

  /**
   * Returns a sentence, or nothing.
   *
   * @param own their samples of the part's kind
   */
  static String of(Part part, Amounts own, long requests, RequestFigures figures) {
    Kind kind = part.kind;
    Amounts telling =
        part == Part.OTHER ? own.where(row -> isOtherWaiting(row, figures.places)) : own;
    if (kind == null || telling.value() == 0) {
      boolean lacksWall = part == Part.OTHER && figures.profiles.of(Kind.WALL).sources().isEmpty();
      return lacksWall
          ? "That may be a sleep, a future or a busy machine; record with --wall to see which."
          : "";
    }
    Amounts most = part == Part.CPU ? telling : telling.byLabel(kind.labelKey()).get(0);
    String line = most.line(figures.places);
    String at = line.isEmpty() ? "" : " at " + line;
    String lead =
        most.value() == telling.value()
            ? "That is "
            : 2 * most.value() > telling.value() ? "Most of that is " : "The largest part is ";
    String calls =
        times((double) most.count() / Math.max(1, requests)) + (requests > 1 ? " a request" : "");
    return switch (part) {
      case CPU -> line.isEmpty() ? "" : "The line with most of that is " + line + ".";
      case SQL -> lead + "a statement run " + calls + at + ": " + most.name;
      case DOWNSTREAM -> lead + most.name + (line.isEmpty() ? "" : "," + at) + ".";
      case LOCKS -> lead + "a lock on " + most.name + at + ".";
      case QUEUEING -> lead + "the pool " + most.name + holderOf(most.name, figures) + ".";
      case OTHER -> "Its threads were most often " + most.name + at + ".";
      case PAUSES -> "";
    };
  }

  static String times(double count) {
    return count > 0.95 && count < 1.05 ? "once" : Text.rounded(count) + " times";
  }

  private static boolean isOtherWaiting(Amounts.Part row, Places places) {
    return places.isJava(row.stack())
        && !row.labels().get(LabelSet.STATE).equals(ThreadStates.BLOCKED);
  }

  private static String holderOf(String pool, RequestFigures figures) {
    Amounts busy =
        Amounts.ofCalls(figures.profiles.of(Kind.BUSY)).whereLabel(RequestLabels.POOL, pool);
    if (busy.value() == 0) {
      return "";
    }
    Amounts most = busy.byLabel(RequestLabels.ENDPOINT).get(0);
    String line = most.line(figures.places);
    return most.name.isEmpty() && line.isEmpty()
        ? ""
        : ", which was used most"
            + (most.name.isEmpty() ? "" : " by " + most.name)
            + (line.isEmpty() ? "" : " at " + line);
  }
}
