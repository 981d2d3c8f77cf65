package dev.borescope.internal.report.findings;

import static dev.borescope.internal.report.places.Places.brief;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.ThreadStates;
import dev.borescope.internal.report.findings.Amounts.Part;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.text.Text;
import java.util.List;
import java.util.Locale;

/** Finds the method that keeps virtual threads on their carriers while they wait. */
final class PinningRule {
  private static final double LEAST_CARRIERS = 0.05;

  private final Profile wall;
  private final Places places;

  PinningRule(Profile wall, Places places) {
    this.wall = wall;
    this.places = places;
  }

  List<Finding> find(long elapsedNanos) {
    Amounts pinned = new Amounts();
    for (int row = 0; row < wall.rowCount(); row++) {
      String pin = wall.groups().get(wall.group(row)).labels().get(LabelSet.PIN);
      if (!pin.isEmpty()) {
        pinned.add(new Part(wall.stack(row), "", pin, wall.value(row), wall.count(row)));
      }
    }
    Amounts pin = pinned.largest(Part::label);
    double carriers = elapsedNanos == 0 ? 0 : (double) pin.value() / elapsedNanos;
    if (carriers < LEAST_CARRIERS) {
      return List.of();
    }
    Amounts line = pin.largest(part -> places.line(part.stack()));
    List<String> evidence =
        List.of(
            String.format(
                Locale.ROOT,
                "On average %.2f carriers could run no other virtual thread.",
                carriers),
            line.partOf(pin) + " of the waiting is at " + line.name + ".",
            "A thread cannot unmount beneath native code or a class's initialiser, nor before JDK 24 with a monitor.");
    String text =
        brief(pin.name)
            + " pinned virtual threads to their carriers for "
            + Text.duration(pin.value())
            + ".";
    String method = line.largest(part -> places.method(part.stack())).name;
    return List.of(
        new Finding(
            "pinned",
            Math.min(1, carriers),
            text,
            evidence,
            Kind.WALL,
            method,
            ThreadStates.PINNED));
  }
}
