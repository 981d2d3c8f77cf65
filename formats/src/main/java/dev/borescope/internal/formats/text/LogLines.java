package dev.borescope.internal.formats.text;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a JVM printed, as a log keeps it. Lines may be wrapped in JSON, as Docker's are, be
 * coloured, have their tabs escaped, as syslog's are, or have a web page's no-break spaces. Memory
 * is bounded, however long a line is.
 */
public final class LogLines {
  /** No line that a JVM prints about its threads or collections is nearly so long. */
  public static final int LONGEST = 16 << 10;

  private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]{0,20}m");
  private static final JsonFactory JSON = new JsonFactory();

  private final Lines lines;

  public LogLines(Reader text) {
    lines = new Lines(text);
  }

  /** The start of a file, for telling its format. */
  public static List<String> of(String start) {
    List<String> all = new ArrayList<>();
    LogLines lines = new LogLines(new StringReader(start));
    try {
      for (String line; (line = lines.next()) != null; ) {
        all.add(line.length() > LONGEST ? line.substring(0, LONGEST) : line);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return all;
  }

  /** The next that is not empty, or null at the end. */
  public @Nullable String next() throws IOException {
    String line = lines.nextPiece();
    if (line == null) {
      return null;
    }
    String text = line.startsWith("{\"log\":\"") ? unwrapped(line) : line.replace("#011", "\t");
    text = text.replace('\u00A0', ' ');
    return text.indexOf('\033') < 0 ? text : COLOUR.matcher(text).replaceAll("");
  }

  /** That of the last line given, from 1. */
  public long number() {
    return lines.number();
  }

  /** Whether the text ended within the last line given. */
  public boolean isPartial() {
    return lines.isPartial();
  }

  private static String unwrapped(String line) throws IOException {
    try (JsonParser json = JSON.createParser(line)) {
      json.nextToken();
      json.nextToken();
      return requireNonNull(json.nextTextValue()).stripTrailing();
    } catch (JacksonException cutOff) {
      return line;
    }
  }
}
