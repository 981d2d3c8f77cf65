package dev.borescope.internal.formats.hprof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.borescope.internal.formats.foreign.Import;
import dev.borescope.internal.formats.text.Lines;
import dev.borescope.internal.formats.text.TextFiles;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.recording.InputFiles;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.util.List;

/**
 * Reads the profiles in an HPROF file, text or binary, in one pass. Heap dumps are skipped. A file
 * that is damaged or has only a heap dump is a {@link BadInputException}; one that is cut off gives
 * what it holds.
 */
public final class HprofReader {
  private HprofReader() {}

  /** Whether a text starts as HPROF's do, in either format. */
  public static boolean startsLikeHprof(String start) {
    String text = start.stripLeading();
    return text.startsWith(TextParser.HEADER) || text.startsWith(TextParser.PAIRS_HEADER);
  }

  public static void readInto(Profiles profiles, String name, BufferedInputStream in)
      throws IOException {
    String version = new String(InputFiles.peek(in, BinaryParser.VERSION_LENGTH + 1), ISO_8859_1);
    boolean binary = version.startsWith(TextParser.HEADER) && version.endsWith("\0");
    try {
      for (Contents part : binary ? List.of(new BinaryParser(in).parse()) : text(name, in)) {
        new Interpreter(part, new Import(profiles, name)).read();
      }
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new BadInputException(name + " is damaged (" + e.getMessage() + "); copy it again");
    }
  }

  private static List<Contents> text(String name, BufferedInputStream in) throws IOException {
    Lines lines = new Lines(TextFiles.reader(in));
    try {
      return new TextParser(lines).parse();
    } catch (IllegalArgumentException e) {
      throw new BadInputException(
          "line %d of %s is damaged (%s); mend or delete it"
              .formatted(lines.number(), name, e.getMessage()));
    }
  }
}
