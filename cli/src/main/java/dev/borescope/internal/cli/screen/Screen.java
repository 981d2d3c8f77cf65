package dev.borescope.internal.cli.screen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.report.text.Text;
import java.io.IOError;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.exec.ExecTerminalProvider;
import org.jline.terminal.spi.SystemStream;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;
import org.jline.utils.Display;
import org.jline.utils.InfoCmp.Capability;
import org.jline.utils.NonBlockingReader;

/**
 * The whole terminal, for a command that draws lines and reads keys. It is given back on {@link
 * #close}, at any exit that runs shutdown hooks, and while the process is suspended. Any thread may
 * draw, and one may read.
 */
public final class Screen implements AutoCloseable {
  /** A change of the window is noticed this soon. */
  private static final int POLL_MILLIS = 100;

  /** For a line that does not know its size, such as a serial one. */
  private static final Size USUAL_SIZE = new Size(80, 24);

  public enum Style {
    PLAIN,
    BOLD,
    INVERSE
  }

  /** Any text at all: it is made printable, and cut to the window's width. */
  public record Line(String text, Style style) {}

  private final Terminal terminal;
  private final Attributes original;
  private final Display display;
  private volatile Size size = USUAL_SIZE;
  private volatile boolean hasChanged;
  private boolean isTaken;
  private boolean isClosed;

  private Screen(Terminal terminal) {
    this.terminal = terminal;
    original = terminal.getAttributes();
    display = new Display(terminal, true);
  }

  /**
   * Throws {@link BadInputException} unless there is a terminal to take.
   *
   * @param advice what to do without one
   */
  public static void require(String command, String advice) {
    if (!run("test", "-t", "0", "-a", "-t", "1")) {
      throw new BadInputException(command + " needs a terminal, as 'ssh -t' gives; " + advice);
    }
    if (type().isEmpty() || type().startsWith("dumb")) {
      throw new BadInputException(
          command + " needs a terminal that can move its cursor, and TERM names none; " + advice);
    }
  }

  /** Takes the terminal that {@link #require} has found. */
  public static Screen open() {
    Screen screen;
    try {
      // This provider runs stty, and so needs no native code. Signals stay the JVM's, for its
      // hooks.
      screen =
          new Screen(
              new ExecTerminalProvider()
                  .posixSysTerminal(
                      "borescope",
                      type(),
                      false,
                      UTF_8,
                      false,
                      Terminal.SignalHandler.SIG_DFL,
                      false,
                      SystemStream.Output));
    } catch (IOException | IOError e) {
      throw unusable(e);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(screen::close));
    screen.terminal.handle(Terminal.Signal.WINCH, signal -> screen.measure());
    screen.take();
    return screen;
  }

  /** The last column stays empty, since terminals differ in what a character there does. */
  public int columns() {
    return Math.max(1, size.getColumns() - 1);
  }

  public int rows() {
    return size.getRows();
  }

  /** Sends only what differs from the last lines. */
  public synchronized void draw(List<Line> lines) {
    if (isTaken) {
      List<AttributedString> shown = new ArrayList<>();
      lines.stream().limit(rows()).forEach(line -> shown.add(fit(line)));
      display.update(shown, 0);
    }
  }

  /** Waits at most so long, and not past a change of the window. */
  public Key nextKey(Duration patience) {
    try {
      for (long left = patience.toMillis(); left > 0 && !hasChanged; left -= POLL_MILLIS) {
        int first = terminal.reader().read(POLL_MILLIS);
        if (first == original.getControlChar(Attributes.ControlChar.VSUSP)) {
          suspend();
        } else if (first != NonBlockingReader.READ_EXPIRED) {
          return Key.read(first, terminal.reader());
        }
      }
    } catch (IOException e) {
      throw unusable(e);
    }
    hasChanged = false;
    return Key.of(Key.Kind.NONE);
  }

  @Override
  public synchronized void close() {
    if (!isClosed) {
      isClosed = true;
      try {
        giveBack();
      } catch (IOError hungUp) {
        // There is no terminal left to restore.
      }
    }
  }

  private AttributedString fit(Line line) {
    String padding = line.style == Style.INVERSE ? " ".repeat(columns()) : "";
    AttributedStyle style =
        switch (line.style) {
          case PLAIN -> AttributedStyle.DEFAULT;
          case BOLD -> AttributedStyle.BOLD;
          case INVERSE -> AttributedStyle.INVERSE;
        };
    String text = Text.printable(line.text);
    if (new AttributedString(text).columnLength() > columns()) {
      text = new AttributedString(text).columnSubSequence(0, columns() - 1) + ">";
    }
    return new AttributedString(text + padding, style).columnSubSequence(0, columns());
  }

  private synchronized void take() {
    if (!isClosed) {
      Attributes raw = new Attributes(original);
      raw.setLocalFlag(Attributes.LocalFlag.ICANON, false);
      raw.setLocalFlag(Attributes.LocalFlag.ECHO, false);
      raw.setLocalFlag(Attributes.LocalFlag.IEXTEN, false);
      // As JLine's reader wants them, or it would run stty again at its first read.
      raw.setControlChar(Attributes.ControlChar.VMIN, 0);
      raw.setControlChar(Attributes.ControlChar.VTIME, 1);
      // The JVM would answer that key with a thread dump all over the screen.
      raw.setControlChar(Attributes.ControlChar.VQUIT, 0);
      // A signal would stop a script around this first, and its shell would get a raw terminal.
      raw.setControlChar(Attributes.ControlChar.VSUSP, 0);
      isTaken = true;
      terminal.setAttributes(raw);
      terminal.puts(Capability.enter_ca_mode);
      terminal.puts(Capability.cursor_invisible);
      measure();
    }
  }

  private synchronized void giveBack() {
    if (isTaken) {
      isTaken = false;
      terminal.puts(Capability.clear_screen);
      terminal.puts(Capability.cursor_normal);
      terminal.puts(Capability.exit_ca_mode);
      terminal.flush();
      terminal.setAttributes(original);
    }
  }

  private synchronized void measure() {
    if (isTaken) {
      Size measured = terminal.getSize();
      size = measured.getRows() > 0 && measured.getColumns() > 0 ? measured : USUAL_SIZE;
      display.resize(size.getRows(), size.getColumns());
      display.clear();
      hasChanged = true;
    }
  }

  private void suspend() {
    giveBack();
    // This stops the whole job, as the key would have, and returns once that is continued.
    run("sh", "-c", "kill -TSTP 0");
    take();
  }

  private static String type() {
    return System.getenv().getOrDefault("TERM", "");
  }

  private static boolean run(String... command) {
    try {
      return new ProcessBuilder(command).inheritIO().start().onExit().join().exitValue() == 0;
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private static BadInputException unusable(Throwable cause) {
    return new BadInputException(
        "cannot use the terminal (" + cause.getMessage() + "); try another, and check for stty");
  }
}
