package dev.borescope.internal.cli.top;

import dev.borescope.internal.cli.screen.Key;
import org.jspecify.annotations.Nullable;

/**
 * The chosen row of a table whose rows change places each second. It stays on the first row until
 * it is moved, and from then on follows its row, so that Enter opens what the user picked.
 */
final class Cursor {
  private int index;
  private int firstShown;
  private @Nullable Object followed;

  /** Where a key leads from a position; the same position if it is no key for moving. */
  static int moved(int position, Key key, int pageSize, int last) {
    int next =
        switch (key.kind()) {
          case UP -> position - 1;
          case DOWN -> position + 1;
          case PAGE_UP -> position - pageSize;
          case PAGE_DOWN -> position + pageSize;
          case HOME -> 0;
          case END -> last;
          case CHARACTER ->
              position + (key.character() == 'j' ? 1 : key.character() == 'k' ? -1 : 0);
          default -> position;
        };
    return Math.max(0, Math.min(last, next));
  }

  int index() {
    return index;
  }

  int firstShown() {
    return firstShown;
  }

  void move(Key key, Table<?> table, int pageSize) {
    int next = moved(index, key, pageSize, table.rows().size() - 1);
    if (next != index || key.kind() == Key.Kind.HOME) {
      index = next;
      followed = key.kind() == Key.Kind.HOME ? null : table.keyAt(next);
    }
  }

  /** Finds its row again, and scrolls so that it shows. */
  void settle(Table<?> table, int pageSize) {
    int size = table.rows().size();
    for (int at = 0; followed != null && at < size; at++) {
      index = followed.equals(table.keyAt(at)) ? at : index;
    }
    index = Math.max(0, Math.min(index, size - 1));
    firstShown = Math.max(Math.min(firstShown, index), index - pageSize + 1);
    firstShown = Math.max(0, Math.min(firstShown, size - pageSize));
  }
}
