package dev.borescope.internal.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.report.text.Text;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import picocli.CommandLine.Help.Ansi;

/** Standard output, for results, and standard error, for everything else. Both are UTF-8. */
public final class Terminal {
  /** Takes a terminal's cursor to the start of its line, and clears that. */
  public static final String ERASE_LINE = "\r\u001b[K";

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

  /** {@code System.console} says nothing of standard error. */
  public static boolean errorIsTerminal() {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException e) {
      return false;
    }
  }

  /** This program's name as the user typed it, for suggesting a command. */
  public static String launcher() {
    return quoted(System.getProperty("borescope.command", "borescope"));
  }

  /** Returns a file's name as an argument in a shell, where it must not look like an option. */
  public static String argument(String file) {
    return quoted(file.startsWith("-") ? "./" + file : file);
  }

  /** Returns a word as it must be typed in a shell. */
  public static String quoted(String word) {
    boolean plain = PLAIN_WORD.matcher(word).matches();
    return Text.printable(plain ? word : "'" + word.replace("'", "'\\''") + "'");
  }
}
