package dev.borescope.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.borescope.internal.report.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Fills in a template to make one HTML file. Its content security policy allows the page's own
 * script and style, by a nonce, and nothing else, so it can fetch nothing and no name in it can run.
 */
public final class Page {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(\\w+)}}");

  private Page() {}

  /**
   * Writes a page.
   *
   * @param modules those to run
   * @param content HTML for each placeholder but the policy, the style and the script
   */
  public static void write(
      OutputStream out, String template, List<String> modules, Map<String, String> content)
      throws IOException {
    String nonce = UUID.randomUUID().toString();
    Map<String, String> parts = new HashMap<>(content);
    parts.put("policy", "script-src 'nonce-" + nonce + "'; style-src 'nonce-" + nonce + "'");
    parts.put("style", "<style nonce=\"" + nonce + "\">" + PageFiles.styles() + "</style>");
    String script = "<script type=\"%s\" nonce=\"" + nonce + "\">%s</script>";
    String imports = modules.stream().map(it -> "import \"page/" + it + "\";").collect(joining());
    parts.put(
        "script",
        script.formatted("importmap", PageFiles.importMap()) + script.formatted("module", imports));
    // One pass, so that a name which looks like a placeholder stays a name.
    String page = PageFiles.text(template);
    Matcher placeholder = PLACEHOLDER.matcher(page);
    int copied = 0;
    for (; placeholder.find(); copied = placeholder.end()) {
      out.write(page.substring(copied, placeholder.start()).getBytes(UTF_8));
      out.write(requireNonNull(parts.get(placeholder.group(1))).getBytes(UTF_8));
    }
    out.write(page.substring(copied).getBytes(UTF_8));
  }

  /** Makes JSON safe inside a script element. */
  public static String data(String json) {
    return json.replace("<", "\\u003c");
  }

  public static String items(Stream<String> texts) {
    return texts.map(text -> "<li>" + escaped(text) + "</li>").collect(joining());
  }

  /** For the content of an element; no text from a target goes into an attribute. */
  public static String escaped(String text) {
    return Text.printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
