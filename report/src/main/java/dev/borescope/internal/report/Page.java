package dev.borescope.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Fills in a template to make one HTML file. Its content security policy allows the page's own
 * script and style, by hash, and nothing else, so it can fetch nothing and no name in it can run.
 */
public final class Page {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(\\w+)}}");
  private static final Pattern IMPORT = Pattern.compile("^import [^;]*;\n", Pattern.MULTILINE);

  private Page() {}

  /**
   * Writes a page.
   *
   * @param scripts modules, each after those that it imports; they become one, so the imports go
   * @param content HTML for each placeholder but the policy, the style and the script
   */
  public static void write(
      OutputStream out, String template, List<String> scripts, Map<String, String> content)
      throws IOException {
    StringBuilder modules = new StringBuilder();
    for (String name : scripts) {
      modules.append(IMPORT.matcher(resource(name)).replaceAll(""));
    }
    String script = modules.toString();
    String style = resource("page.css");
    Map<String, String> parts = new HashMap<>(content);
    parts.put("policy", "script-src " + hash(script) + "; style-src " + hash(style));
    parts.put("style", "<style>" + style + "</style>");
    parts.put("script", "<script type=\"module\">" + script + "</script>");
    // One pass, so that a name which looks like a placeholder stays a name.
    String page = resource(template);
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
    try (InputStream in = requireNonNull(Page.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
    }
  }
}
