package dev.borescope.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.borescope.internal.recording.Profile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A profile as one HTML file. Its content security policy allows the page's own script and style,
 * by hash, and nothing else, so it can fetch nothing and no name in it can run.
 */
public final class HtmlReport {
  private static final int LINE_ROWS = 15;
  private static final int TIMING_ROWS = 500;
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(\\w+)}}");

  /** The modules, each after those that it imports. They become one, so the imports must go. */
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

  private static final Pattern IMPORT = Pattern.compile("^import [^;]*;\n", Pattern.MULTILINE);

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
    StringBuilder modules = new StringBuilder();
    for (String name : SCRIPTS) {
      modules.append(IMPORT.matcher(resource(name)).replaceAll(""));
    }
    String script = modules.toString();
    String style = resource("page.css");
    Map<String, String> parts = new HashMap<>(markup);
    parts.put("policy", "script-src " + hash(script) + "; style-src " + hash(style));
    parts.put("style", "<style>" + style + "</style>");
    parts.put("script", "<script type=\"module\">" + script + "</script>");
    parts.put("data", data.replace("<", "\\u003c"));
    // One pass, so that a name which looks like a placeholder stays a name.
    String page = resource("page.html");
    Matcher placeholder = PLACEHOLDER.matcher(page);
    int copied = 0;
    for (; placeholder.find(); copied = placeholder.end()) {
      out.write(page.substring(copied, placeholder.start()).getBytes(UTF_8));
      out.write(requireNonNull(parts.get(placeholder.group(1))).getBytes(UTF_8));
    }
    out.write(page.substring(copied).getBytes(UTF_8));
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

  static String items(Stream<String> texts) {
    return texts.map(text -> "<li>" + escaped(text) + "</li>").collect(joining());
  }

  /** For the content of an element; no text from a target goes into an attribute. */
  static String escaped(String text) {
    return Text.printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  private static String hash(String source) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(source.getBytes(UTF_8));
      return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }

  /** A browser hashes a script after turning CR LF into LF, so the same is done here. */
  private static String resource(String name) throws IOException {
    try (InputStream in = requireNonNull(HtmlReport.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
    }
  }
}
