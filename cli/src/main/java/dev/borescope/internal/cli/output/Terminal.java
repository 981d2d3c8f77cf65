package dev.borescope.internal.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.report.text.Text;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.regex.Pattern;
import picocli.CommandLine.Help.Ansi;

/** Standard output, for results, and standard error, for everything else. Both are UTF-8. */
public final class Terminal {
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\p{L}\\p{N}_@%+=:,./-]+");

  /** A descriptor keeps every stream that was ever made for it. */
  private static final FileOutputStream OUT = new FileOutputStream(FileDescriptor.out);

  private Terminal() {}

  /** Prints text that is already safe to show, coloured if it goes to a terminal. */
  public static boolean result(String text) {
    return plainResult(Ansi.AUTO.enabled() ? Colours.added(text) : text);
  }

  /** A result that cannot be written is a failure. Returns false if its reader has left. */
  public static boolean plainResult(String text) {
    try {
      OUT.write(text.getBytes(UTF_8));
      return true;
    } catch (IOException e) {
      // A reader such as head closes the pipe when it has seen enough.
      if (!"Broken pipe".equals(e.getMessage())) {
        throw new BadInputException(
            "cannot write the result (" + e.getMessage() + "); send it somewhere else");
      }
      return false;
    }
  }

  /** Prints text that is already safe to show on standard error. */
  public static void remark(String text) {
    System.err.writeBytes(text.getBytes(UTF_8));
    System.err.flush();
  }

  /** Prints any text as one line on standard error. */
  public static void error(String message) {
    remark("borescope: " + Text.printable(message) + "\n");
  }

  /** Returns a word as it must be typed in a shell. */
  public static String quoted(String word) {
    boolean plain = PLAIN_WORD.matcher(word).matches();
    return Text.printable(plain ? word : "'" + word.replace("'", "'\\''") + "'");
  }
}
