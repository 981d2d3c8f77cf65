package dev.borescope.internal.report.heap;

import static dev.borescope.internal.report.Page.escaped;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.heap.analysis.Branch;
import dev.borescope.internal.heap.analysis.Classes;
import dev.borescope.internal.heap.analysis.Folding;
import dev.borescope.internal.heap.analysis.Growth;
import dev.borescope.internal.heap.analysis.Leaks;
import dev.borescope.internal.heap.analysis.OutOfMemory;
import dev.borescope.internal.heap.analysis.Overview;
import dev.borescope.internal.heap.analysis.Survivors;
import dev.borescope.internal.heap.analysis.Suspect;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.code.Ownership;
import dev.borescope.internal.report.Page;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A dump, or the change between two, as one HTML file. It has names and sizes, and no values. */
public final class HeapPage {
  /** A box narrower than this share is less than a pixel even after zooming in fiftyfold. */
  private static final int DETAIL_DIVISOR = 50_000;

  private static final int CLASS_ROWS = 20_000;
  private static final int SUSPECTS = 10;

  /** The colours of the graph, which are those of some frames. The last is the root's. */
  private static final List<List<String>> KINDS =
      List.of(
          List.of("java", "application"),
          List.of("native-method", "JDK or library"),
          List.of("interpreted", "array"),
          List.of("stub", "static fields of a class"),
          List.of("thread", "all roots"));

  private final String title;
  private final List<String> warnings;
  private final Overview overview;
  private final Leaks leaks;
  private final String data;

  public HeapPage(Heap heap, @Nullable Survivors survivors, List<String> warnings) {
    this.warnings = warnings;
    title = String.valueOf(heap.opening.file().getFileName());
    ForkJoinTask<String> graph = ForkJoinTask.adapt(() -> data(heap)).fork();
    overview = Overview.of(heap);
    leaks = Leaks.of(heap, null, SUSPECTS, survivors);
    data = graph.join();
  }

  public static void writeGrowth(
      OutputStream out, String title, Growth growth, List<String> warnings) throws IOException {
    Map<String, String> parts =
        Map.of(
            "title", escaped(title),
            "headline", escaped(TablesText.headline(growth)),
            "warnings", Page.items(warnings.stream()),
            "holders",
                table(
                    TablesText.HOLDER_HEADINGS,
                    growth.holders().stream().map(TablesText::holderCells)),
            "classes",
                table(
                    TablesText.CLASS_HEADINGS,
                    growth.classes().stream().map(TablesText::classCells)));
    Page.write(out, "heap-diff.html", List.of(), parts);
  }

  /** A line for each of the first suspects. */
  public String brief() {
    Lines lines = new Lines().add(verdict());
    leaks.suspects().stream()
        .limit(3)
        .forEach(
            suspect ->
                lines.add("  " + LeaksText.amount(suspect, leaks) + ": " + suspect.description()));
    return lines.toString();
  }

  public void writeTo(OutputStream out) throws IOException {
    StringBuilder facts = new StringBuilder();
    TablesText.facts(overview)
        .forEach(
            (label, text) -> facts.append("<dt>" + label + "</dt><dd>" + escaped(text) + "</dd>"));
    Map<String, String> parts =
        Map.of(
            "title", escaped(title),
            "headline",
                Text.size(overview.usedBytes()) + " in " + Text.count(overview.objects(), "object"),
            "warnings", Page.items(warnings.stream()),
            "verdict", escaped(verdict()),
            "suspects", leaks.suspects().stream().map(this::suspect).collect(joining()) + others(),
            "facts", facts.toString(),
            "data", Page.data(data));
    Page.write(out, "heap.html", List.of("heap.js"), parts);
  }

  private String verdict() {
    OutOfMemory error = leaks.outOfMemory();
    return (error == null ? "" : LeaksText.error(leaks, error) + ". ") + LeaksText.headline(leaks);
  }

  private String others() {
    return Stream.concat(
            LeaksText.notes(leaks).stream(),
            leaks.cleared().stream()
                .map(cleared -> "Large, but no suspect: " + LeaksText.cleared(cleared, leaks)))
        .map(text -> "<p>" + escaped(text) + "</p>")
        .collect(joining());
  }

  private String suspect(Suspect suspect) {
    Lines details = new Lines();
    LeaksText.details(suspect, details, "");
    return "<details><summary><b>%s</b> %s</summary><pre>%s</pre></details>"
        .formatted(
            escaped(LeaksText.amount(suspect, leaks)),
            escaped(suspect.description()),
            details.toString().lines().map(Page::escaped).collect(joining("\n")));
  }

  private static String table(List<String> headings, Stream<List<String>> rows) {
    return "<thead>"
        + row("th", headings)
        + "</thead><tbody>"
        + rows.map(cells -> row("td", cells)).collect(joining())
        + "</tbody>";
  }

  private static String row(String tag, List<String> cells) {
    StringBuilder html = new StringBuilder("<tr>");
    for (int at = 0; at < cells.size(); at++) {
      html.append(
          "<"
              + tag
              + (at == cells.size() - 1 ? " class=\"name\">" : ">")
              + escaped(cells.get(at))
              + "</"
              + tag
              + ">");
    }
    return html.append("</tr>").toString();
  }

  /** {@code heap.js} has the shape of this. */
  private static String data(Heap heap) {
    Branch top = Folding.merged(heap, heap.usedBytes() / DETAIL_DIVISOR);
    Classes classes =
        Classes.of(
            heap,
            new Classes.Query(null, Classes.Grouping.CLASS, Classes.Order.SHALLOW, CLASS_ROWS));
    return Json.object(
        json -> {
          json.writeFieldName("kinds");
          HeapJson.write(KINDS, json);
          json.writeNumberField("usedBytes", heap.usedBytes());
          json.writeArrayFieldStart("boxes");
          for (Branch child : top.children()) {
            writeBox(child, 1, heap.opening.ownership(), json);
          }
          json.writeEndArray();
          json.writeArrayFieldStart("classes");
          for (Classes.Row row : classes.classes()) {
            HeapJson.write(
                List.of(
                    Text.printable(row.name()),
                    row.objects(),
                    row.shallowBytes(),
                    requireNonNull(row.retainedBytes())),
                json);
          }
          json.writeEndArray();
        });
  }

  private static void writeBox(Branch branch, int depth, Ownership ownership, JsonGenerator json)
      throws IOException {
    String className = branch.className();
    int kind =
        branch.title().startsWith("class ")
            ? 3
            : className.endsWith("[]") ? 2 : ownership.isApplication(className) ? 0 : 1;
    long own =
        branch.retainedBytes() - branch.children().stream().mapToLong(Branch::retainedBytes).sum();
    HeapJson.write(
        List.of(
            depth,
            kind,
            Text.printable(branch.field()),
            Text.printable(branch.title()),
            requireNonNull(branch.id()),
            branch.objects() + branch.nested(),
            branch.shallowBytes(),
            own),
        json);
    for (Branch child : branch.children()) {
      writeBox(child, depth + 1, ownership, json);
    }
  }
}
