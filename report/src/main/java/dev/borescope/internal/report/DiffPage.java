package dev.borescope.internal.report;

import static dev.borescope.internal.report.Page.escaped;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.stacks.StackTree;
import dev.borescope.internal.report.Diff.Change;
import dev.borescope.internal.report.text.Terms;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A comparison as one HTML file. The graph's data is that of one profile, whose labels say which
 * side each row is from; {@code change.js} takes them apart again.
 */
public final class DiffPage {
  private static final String BEFORE = "before";
  private static final String AFTER = "after";
  private static final int METHOD_ROWS = 200;
  private static final int LABEL_ROWS = 15;

  private final Diff diff;
  private final Profile both;

  public DiffPage(Diff diff) {
    this.diff = diff;
    both = new Profiles().of(diff.kind());
    both.family().application().addAll(diff.afterProfile.family().application());
    // The page needs both labels, even if a side is empty.
    both.addGroup(Profile.UNKNOWN_THREAD, BEFORE);
    both.addGroup(Profile.UNKNOWN_THREAD, AFTER);
    add(diff.beforeProfile, BEFORE, 1);
    add(diff.afterProfile, AFTER, diff.scale);
  }

  private void add(Profile side, String label, double scale) {
    StackTree from = side.stacks();
    StackTree to = both.stacks();
    int[] frames = from.frames().stream().map(DiffPage::byName).mapToInt(to::addFrame).toArray();
    int[] stacks = new int[from.size()];
    for (int stack = 1; stack < stacks.length; stack++) {
      stacks[stack] = to.push(stacks[from.parent(stack)], frames[from.frameId(stack)]);
    }
    for (int row = 0; row < side.rowCount(); row++) {
      int group = both.addGroup(side.thread(row), label);
      both.add(stacks[side.stack(row)], group, 0, Math.round(scale * side.value(row)));
    }
  }

  private static Frame byName(Frame frame) {
    Method method = new Method("", frame.method().qualifiedName(), "", "");
    return new Frame(method, Frame.NO_LINE, frame.kind().isJava() ? FrameKind.JAVA : frame.kind());
  }

  public void writeTo(OutputStream out) throws IOException {
    String labels = Terms.of(diff.kind()).labelsTitle();
    String changes =
        table("changes", DiffText.SELF_TITLE, diff.bySelf(), METHOD_ROWS)
            + table("totals", DiffText.TOTAL_TITLE, DiffText.ofApplication(diff), METHOD_ROWS);
    new ProfilePage(List.of(both), null)
        .writeTo(
            out,
            Map.of(
                "title", escaped(nameOf(diff.before) + " \u2192 " + nameOf(diff.after)),
                "kind", "change in " + diff.kind().title(),
                "sources", Page.items(DiffText.sources(diff).stream()),
                "figures", "<div class=\"columns even\">" + changes + "</div>",
                "tables", byTable() + table("changed-labels", labels, diff.byLabel(), LABEL_ROWS)),
            List.of(
                new ProfilePage.Caption(
                    DiffText.headline(diff), diff.warnings(), DiffText.facts(diff))),
            this::writeNoise);
  }

  private String byTable() {
    String key = diff.before.by();
    return key == null
        ? ""
        : table("changed-by", Wording.byTitle(key), diff.byKey().stream().limit(METHOD_ROWS));
  }

  private static String nameOf(Summary side) {
    String name = side.sources().get(0).name();
    return name.substring(name.lastIndexOf('/') + 1);
  }

  private void writeNoise(JsonGenerator json) throws IOException {
    json.writeNumberField("first", 0);
    json.writeObjectFieldStart("diff");
    json.writeNumberField("beforeWeight", diff.beforeWeight);
    json.writeNumberField("afterWeight", diff.afterWeight);
    json.writeNumberField("deviations", Diff.DEVIATIONS);
    json.writeEndObject();
  }

  private String table(String id, String title, List<Change> changes, int limit) {
    return table(id, title, changes.stream().filter(change -> change.amount() != 0).limit(limit));
  }

  private String table(String id, String title, Stream<Change> changes) {
    String rows = changes.map(this::row).collect(joining());
    if (rows.isEmpty()) {
      return "";
    }
    String headings =
        DiffText.HEADINGS.stream().map(heading -> "<th>" + heading + "</th>").collect(joining());
    return """
        <section class="card"><h2>%s <small>in all threads</small></h2>
        <div class="long short" tabindex="0"><table><thead><tr>%s<th class="name"></th></tr></thead>
        <tbody id="%s">%s</tbody></table></div></section>"""
        .formatted(escaped(title), headings, id, rows);
  }

  private String row(Change change) {
    String style = change.isNoise() ? "noise" : change.amount() > 0 ? "grew" : "shrank";
    String cells =
        DiffText.cells(diff, change).stream()
            .map(cell -> "<td>" + escaped(cell) + "</td>")
            .collect(joining());
    return "<tr class=\"%s\">%s<td class=\"name\">%s</td></tr>"
        .formatted(style, cells, escaped(Wording.orNone(change.name())));
  }
}
