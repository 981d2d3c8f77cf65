package dev.borescope.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.borescope.internal.recording.Profile;
import dev.borescope.internal.report.Summary.HotLine;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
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
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(\\w+)}}");

  /** The modules, each after those that it imports. They become one, so the imports must go. */
  private static final List<String> SCRIPTS =
      List.of("dom.js", "profile.js", "view.js", "flame.js", "tooltip.js", "table.js", "main.js");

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
    StringBuilder modules = new StringBuilder();
    for (String name : SCRIPTS) {
      modules.append(IMPORT.matcher(resource(name)).replaceAll(""));
    }
    String script = modules.toString();
    String style = resource("page.css");
    Map<String, String> parts =
        Map.of(
            "title", escaped(Wording.title(summary)),
            "headline", escaped(Wording.headline(summary)),
            "warnings", items(summary.accuracy().warnings().stream()),
            "sources", items(summary.sources().stream().map(Wording::source)),
            "lines", lines(),
            "accuracy", accuracy(),
            "policy", "script-src " + hash(script) + "; style-src " + hash(style),
            "style", "<style>" + style + "</style>",
            "script", "<script type=\"module\">" + script + "</script>",
            "data", data.replace("<", "\\u003c"));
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

  private String lines() {
    return summary.lines().stream().limit(LINE_ROWS).map(this::line).collect(joining());
  }

  private String line(HotLine line) {
    return "<tr><td>%s</td><td>%s</td><td class=\"name\">%s <small>%s</small></td></tr>"
        .formatted(
            escaped(Text.percent(line.nanos(), summary.cpuNanos())),
            Text.duration(line.nanos()),
            escaped(Wording.place(line)),
            escaped(line.method()));
  }

  private String accuracy() {
    return Wording.accuracy(summary).stream()
        .map(fact -> "<dt>" + escaped(fact.label()) + "</dt><dd>" + escaped(fact.text()) + "</dd>")
        .collect(joining());
  }

  private static String items(Stream<String> texts) {
    return texts.map(text -> "<li>" + escaped(text) + "</li>").collect(joining());
  }

  /** For the content of an element; no text from a target goes into an attribute. */
  private static String escaped(String text) {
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
