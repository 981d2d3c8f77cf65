package dev.borescope.internal.report.findings;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Amounts.Part;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.text.Terms;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** For a kind that no rule knows: finds the label, or else the method, that has much of it. */
final class OtherKinds {
  private static final int LEAST_COUNT = 20;

  private OtherKinds() {}

  static Optional<Finding> largest(Profile profile, Places places) {
    Kind kind = profile.kind();
    Amounts all = Amounts.ofRows(profile);
    Amounts label = all.where(part -> !part.label().isEmpty()).largest(Part::label);
    Amounts method =
        (label.value() > 0 ? label : all)
            .where(part -> places.isJava(part.stack()))
            .largest(part -> places.method(part.stack()));
    Amounts most = label.value() > 0 ? label : method;
    double share = most.shareOf(all);
    if (share < Amounts.NOTABLE_SHARE || most.count() < LEAST_COUNT) {
      return Optional.empty();
    }
    List<String> evidence = new ArrayList<>();
    evidence.add(Text.amount(kind, most.value()) + " of " + Text.amount(kind, all.value()) + ".");
    if (method.value() > 0) {
      Amounts line = most.largest(part -> places.line(part.stack()));
      evidence.add(line.partOf(most) + " of that is at " + line.name + line.inner(places) + ".");
    }
    String name =
        label.value() > 0 ? "The " + kind.labelKey() + " " + label.name : Places.brief(method.name);
    String text =
        name + " accounts for " + Amounts.percent(share) + " of " + Terms.of(kind).width() + ".";
    return Optional.of(new Finding("largest", text, evidence, kind, method.name, label.name));
  }
}
