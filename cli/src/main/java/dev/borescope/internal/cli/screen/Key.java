package dev.borescope.internal.cli.screen;

import java.io.EOFException;
import java.io.IOException;
import org.jline.utils.NonBlockingReader;

/**
 * Something that happened at the terminal.
 *
 * @param character the one that was typed, if the kind is {@link Kind#CHARACTER}
 */
public record Key(Kind kind, char character) {
  /** The rest of a key's sequence can lag behind its escape, above all over a network. */
  private static final int SEQUENCE_MILLIS = 150;

  private static final char ESCAPE = '\u001b';

  public static final Key NONE = of(Kind.NONE);

  public enum Kind {
    CHARACTER,
    ENTER,
    TAB,
    BACKSPACE,
    ESCAPE,
    UP,
    DOWN,
    LEFT,
    RIGHT,
    PAGE_UP,
    PAGE_DOWN,
    HOME,
    END,
    /** Time passed, the window changed or the key is unknown; draw again. */
    NONE
  }

  static Key of(Kind kind) {
    return new Key(kind, '\0');
  }

  /** Reads the rest of a key. An unknown sequence is taken whole, so none of it is a command. */
  static Key read(int first, NonBlockingReader in) throws IOException {
    return switch (first) {
      case NonBlockingReader.EOF -> throw new EOFException("it was closed");
      case '\r', '\n' -> of(Kind.ENTER);
      case '\b', '\u007f' -> of(Kind.BACKSPACE);
      case '\t' -> of(Kind.TAB);
      case ESCAPE -> of(afterEscape(in));
      default -> first < ' ' ? of(Kind.NONE) : new Key(Kind.CHARACTER, (char) first);
    };
  }

  private static Kind afterEscape(NonBlockingReader in) throws IOException {
    int opener = in.peek(SEQUENCE_MILLIS);
    if (opener != '[' && opener != 'O') {
      return Kind.ESCAPE;
    }
    in.read();
    StringBuilder sequence = new StringBuilder();
    int next;
    do {
      next = in.read(SEQUENCE_MILLIS);
      sequence.append((char) next);
    } while (next >= ' ' && next < '@');
    return switch (sequence.toString()) {
      case "A" -> Kind.UP;
      case "B" -> Kind.DOWN;
      case "C" -> Kind.RIGHT;
      case "D" -> Kind.LEFT;
      case "5~" -> Kind.PAGE_UP;
      case "6~" -> Kind.PAGE_DOWN;
      case "H", "1~", "7~" -> Kind.HOME;
      case "F", "4~", "8~" -> Kind.END;
      default -> Kind.NONE;
    };
  }
}
