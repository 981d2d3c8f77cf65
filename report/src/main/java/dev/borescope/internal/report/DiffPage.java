package dev.borescope.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelQuery;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.stacks.StackTree;
import dev.borescope.internal.report.Diff.Change;
import dev.borescope.internal.report.findings.Finding;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/**
 * A comparison as one HTML file. Its data is that of one profile, in which a label says which side
 * each row is from; {@code change.js} takes them apart again.
 */
public final class DiffPage {
  /** The key of that label, which no file's own can be. */
  static final String SIDE = "(side)";

  private static final int FINDINGS = 6;

  private final Diff diff;
  private final Profile both;

  public DiffPage(Diff diff) {
    this.diff = diff;
    // Each side has kept to the limits on labels already.
    both = new Profiles(null, new LabelQuery(Map.of(), diff.before.by(), true)).of(diff.kind());
    both.family().application().addAll(diff.afterProfile.family().application());
    add(diff.beforeProfile, "before", 1);
    add(diff.afterProfile, "after", diff.scale);
  }

  private void add(Profile side, String name, double scale) {
    StackTree from = side.stacks();
    StackTree to = both.stacks();
    int[] frames = from.frames().stream().map(DiffPage::byName).mapToInt(to::addFrame).toArray();
    int[] stacks = new int[from.size()];
    for (int stack = 1; stack < stacks.length; stack++) {
      stacks[stack] = to.push(stacks[from.parent(stack)], frames[from.frameId(stack)]);
    }
    int[] groups =
        side.groups().stream()
            .mapToInt(it -> both.addGroup(it.thread(), it.labels().with(SIDE, name)))
            .toArray();
    for (int row = 0; row < side.rowCount(); row++) {
      both.add(
          stacks[side.stack(row)], groups[side.group(row)], 0, Math.round(scale * side.value(row)));
    }
  }

  private static Frame byName(Frame frame) {
    Method method = new Method("", frame.method().qualifiedName(), "", "");
    return new Frame(method, Frame.NO_LINE, frame.kind().isJava() ? FrameKind.JAVA : frame.kind());
  }

  public void writeTo(OutputStream out) throws IOException {
    new ProfilePage(List.of(both), null)
        .writeTo(
            out,
            List.of(
                new ProfilePage.Caption(
                    DiffText.headline(diff), diff.warnings(), DiffText.facts(diff))),
            json -> {
              Page.writeText("title", nameOf(diff.before) + " \u2192 " + nameOf(diff.after), json);
              Page.writeTexts("sources", DiffText.sources(diff), json);
              json.writeNumberField("first", 0);
              json.writeObjectFieldStart("diff");
              json.writeNumberField("beforeWeight", diff.beforeWeight);
              json.writeNumberField("afterWeight", diff.afterWeight);
              json.writeNumberField("deviations", Diff.DEVIATIONS);
              json.writeEndObject();
              writeFindings(json);
            });
  }

  private static String nameOf(Summary side) {
    String name = side.sources().get(0).name();
    return name.substring(name.lastIndexOf('/') + 1);
  }

  /** The largest changes beyond noise: in the application's methods, or else in any, or labels. */
  private void writeFindings(JsonGenerator json) throws IOException {
    List<Change> methods = largest(DiffText.ofApplication(diff));
    String where = methods.isEmpty() ? "In its own code" : "With all that it calls";
    methods = methods.isEmpty() ? largest(diff.bySelf()) : methods;
    json.writeArrayFieldStart("findings");
    for (Change change : methods) {
      write(change, Places.brief(change.name()), where + " it", change.name(), "", json);
    }
    for (Change change : methods.isEmpty() ? largest(diff.byLabel()) : List.<Change>of()) {
      write(change, change.name(), "It", "", change.name(), json);
    }
    json.writeEndArray();
    Page.writeText("noFinding", "Nothing changed beyond sampling noise.", json);
  }

  private static List<Change> largest(List<Change> changes) {
    return changes.stream()
        .filter(it -> it.amount() != 0 && !it.isNoise())
        .limit(FINDINGS)
        .toList();
  }

  private void write(
      Change change, String name, String subject, String method, String label, JsonGenerator json)
      throws IOException {
    Kind kind = diff.kind();
    String type = change.amount() > 0 ? "grew" : "shrank";
    String text =
        "%s %s by %s (%s)."
            .formatted(
                name,
                type,
                Text.amount(kind, Math.abs(change.amount())),
                DiffText.cells(diff, change).get(0));
    String evidence =
        "%s went from %s to %s."
            .formatted(
                subject, Text.amount(kind, change.before()), Text.amount(kind, change.after()));
    FindingsData.write(
        new Finding(type, text, List.of(), 0, List.of(), "", "", "", kind, method, label),
        List.of(evidence),
        kind,
        json);
  }
}
