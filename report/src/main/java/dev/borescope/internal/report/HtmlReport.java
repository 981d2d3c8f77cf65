package dev.borescope.internal.report;

import static dev.borescope.internal.report.Page.escaped;
import static dev.borescope.internal.report.Page.items;
import static java.util.stream.Collectors.joining;

import dev.borescope.internal.recording.Profile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.Stream;

/** A profile as one HTML file. */
public final class HtmlReport {
  private static final int LINE_ROWS = 15;
  private static final int TIMING_ROWS = 500;

  /** The modules, each after those that it imports. */
  private static final List<String> SCRIPTS =
      List.of(
          "dom.js",
          "profile.js",
          "change.js",
          "view.js",
          "flame.js",
          "tooltip.js",
          "table.js",
          "main.js");

  private final Summary summary;
  private final String data;

  public HtmlReport(Profile profile) {
    Summarizer summarizer = new Summarizer(profile);
    // On a large profile each half takes about half a second.
    ForkJoinTask<Summary> summing = ForkJoinTask.adapt(summarizer::summarize).fork();
    data = FlameData.json(profile, summarizer);
    summary = summing.join();
  }

  public Summary summary() {
    return summary;
  }

  public void writeTo(OutputStream out) throws IOException {
    writePage(
        Map.of(
            "title", escaped(Wording.title(summary)),
            "kind", Terms.of(summary.kind()).name(),
            "headline", escaped(Wording.headline(summary)),
            "warnings", items(summary.accuracy().warnings().stream()),
            "sources", items(summary.sources().stream().map(Wording::source)),
            "timing", timing(),
            "tables", tables(),
            "accuracy", definitions(Wording.accuracy(summary))),
        data,
        out);
  }

  /** Fills the page's placeholders with markup that is already escaped, and with a graph's data. */
  static void writePage(Map<String, String> markup, String data, OutputStream out)
      throws IOException {
    Map<String, String> parts = new HashMap<>(markup);
    parts.put("data", Page.data(data));
    Page.write(out, "page.html", SCRIPTS, parts);
  }

  /** These are of all threads, whatever the filter. */
  private String tables() {
    Stream<String> labels =
        summary.labels().stream()
            .map(label -> row(summary, label.value(), label.name(), "", label.count()));
    Summary companion = summary.companion();
    return lines("lines", summary)
        + table("labels", Terms.of(summary.kind()).labelsTitle(), labels)
        + (companion == null ? "" : lines("companion", companion));
  }

  /** Above the flame graph, since these figures are what the user asked for. */
  private String timing() {
    TimingTable timing = summary.timing();
    if (timing == null || timing.rows().isEmpty()) {
      return "";
    }
    int count = timing.rows().size();
    StringBuilder html = new StringBuilder("<section class=\"card\"><h2>");
    html.append(timing.title()).append(" <small>");
    html.append(count > TIMING_ROWS ? "the first " + TIMING_ROWS + " of " + count + ", " : "");
    html.append("in all threads</small></h2><div class=\"long\" tabindex=\"0\"><table><thead><tr>");
    timing.headings().forEach(heading -> html.append("<th>").append(heading).append("</th>"));
    html.append("<th class=\"name\">Method</th></tr></thead><tbody id=\"timing\">");
    for (TimingTable.Row row : timing.rows().subList(0, Math.min(count, TIMING_ROWS))) {
      html.append("<tr>");
      row.cells().forEach(cell -> html.append("<td>").append(cell).append("</td>"));
      html.append("<td class=\"name\">").append(escaped(row.name()));
      html.append(" <small>").append(row.remark()).append("</small></td></tr>");
    }
    return html.append("</tbody></table></div></section>").toString();
  }

  private static String lines(String id, Summary of) {
    return table(
        id,
        Terms.of(of.kind()).linesTitle(),
        of.lines().stream()
            .map(line -> row(of, line.value(), Wording.place(line), line.method(), line.count())));
  }

  private static String table(String id, String title, Stream<String> rows) {
    String body = rows.limit(LINE_ROWS).collect(joining());
    return body.isEmpty()
        ? ""
        : "<section class=\"card\"><h2>%s <small>in all threads</small></h2>".formatted(title)
            + "<table><tbody id=\"%s\">%s</tbody></table></section>".formatted(id, body);
  }

  private static String row(Summary of, long value, String name, String detail, long count) {
    String noun = Terms.of(of.kind()).counted();
    String counted =
        noun.isEmpty() ? "" : (detail.isEmpty() ? "" : ", ") + Wording.about(count, noun);
    return "<tr><td>%s</td><td>%s</td><td class=\"name\">%s <small>%s</small></td></tr>"
        .formatted(
            escaped(Text.percent(value, of.total())),
            Text.amount(of.kind(), value),
            escaped(name),
            escaped(detail + counted));
  }

  static String definitions(List<Wording.Fact> facts) {
    return facts.stream()
        .map(fact -> "<dt>" + escaped(fact.label()) + "</dt><dd>" + escaped(fact.text()) + "</dd>")
        .collect(joining());
  }
}
