package dev.borescope.internal.formats.text;

import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;
import static org.apache.commons.io.ByteOrderMark.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.commons.io.input.BOMInputStream;

/** Decodes text as people save it: UTF-8, unless a byte order mark says UTF-16. */
public final class TextFiles {
  private TextFiles() {}

  /** The start of a file as text, for telling its format. */
  public static String decoded(byte[] start) {
    StringWriter text = new StringWriter();
    try {
      reader(new ByteArrayInputStream(start)).transferTo(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString().replace('\u00A0', ' ');
  }

  /** A log that was truncated while open starts with zeros, and any may have a stray one. */
  public static boolean isBinary(byte[] start) {
    String head = decoded(Arrays.copyOf(start, Math.min(start.length, 1024)));
    return head.replaceFirst("^\0++", "").chars().filter(it -> it == 0).count() > 2;
  }

  public static BufferedReader reader(InputStream bytes) throws IOException {
    BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(UTF_8, UTF_16LE, UTF_16BE)
            .get();
    return new BufferedReader(
        new InputStreamReader(in, in.hasBOM() ? in.getBOMCharsetName() : UTF_8.getCharsetName()));
  }
}
