package dev.borescope.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.borescope.internal.report.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.stream.Stream;

/** The browser's code and styles, which are the files of one folder among the resources. */
final class PageFiles {
  static final String TEMPLATE = "page.html";

  private static final String FOLDER = "dev/borescope/internal/report/page/";

  private PageFiles() {}

  /**
   * Maps {@code page/NAME.js} to each module's text, so the browser links them, each in its own
   * scope. A module at a {@code data:} URL has no folder, so {@code "./} is spelled {@code "page/}.
   */
  static String importMap() throws IOException {
    List<String> modules = names(".js");
    return Json.object(
        json -> {
          json.writeObjectFieldStart("imports");
          for (String name : modules) {
            // The comment names the module in a debugger and in stack traces.
            byte[] source =
                (text(name).replace("\"./", "\"page/") + "//# sourceURL=" + name).getBytes(UTF_8);
            json.writeStringField(
                "page/" + name,
                "data:text/javascript;base64," + Base64.getEncoder().encodeToString(source));
          }
          json.writeEndObject();
        });
  }

  /** Every style sheet, in order of name. */
  static String styles() throws IOException {
    StringBuilder styles = new StringBuilder();
    for (String name : names(".css")) {
      styles.append(text(name));
    }
    return styles.toString();
  }

  static String text(String name) throws IOException {
    try (InputStream in = urlOf(name).openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static List<String> names(String ending) throws IOException {
    URL template = urlOf(TEMPLATE);
    try (Stream<String> paths =
        template.openConnection() instanceof JarURLConnection jar
            ? jar.getJarFile().stream().map(JarEntry::getName).filter(it -> it.startsWith(FOLDER))
            : Files.list(Path.of(URI.create(template.toString()).resolve(".")))
                .map(Path::toString)) {
      return paths
          .filter(path -> path.endsWith(ending))
          .map(path -> path.substring(path.lastIndexOf('/') + 1))
          .sorted()
          .toList();
    }
  }

  private static URL urlOf(String name) {
    return requireNonNull(PageFiles.class.getResource("/" + FOLDER + name), name);
  }
}
