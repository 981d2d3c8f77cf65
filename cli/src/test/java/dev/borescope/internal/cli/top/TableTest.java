package dev.borescope.internal.cli.top;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.cli.screen.Key;
import dev.borescope.internal.cli.top.Table.Column;
import java.util.List;
import org.jline.utils.AttributedString;
import org.junit.jupiter.api.Test;

class TableTest {
  private static Table<String> tableOf(String... names) {
    return new Table<>(
        List.of(
            Column.number("N", 2, String::length, name -> "" + name.length()),
            Column.text("NAME", name -> name),
            Column.<String>text("MORE", name -> "x").extra()),
        List.of(names),
        name -> name);
  }

  @Test
  void aNarrowWindowLosesExtraColumnsAndTheMiddleOfNames() {
    assertThat(tableOf("http-nio-8080-exec-12").lines(0, 5, 18))
        .containsExactly(" N  NAME", "21  http..-exec-12");
  }

  @Test
  void aLongFrameLosesItsPackageBeforeItsLine() {
    assertThat(Shortener.shorten("  at com.shop.orders.Cart.add(Cart.java:12)", 30))
        .isEqualTo("  at Cart.add(Cart.java:12)");
  }

  @Test
  void wideAndInvisibleCharactersKeepToTheWidth() {
    Table<String> table = tableOf("\u6ce8\u6587".repeat(30), "a\u001b[2J\n".repeat(9), "b");
    for (int width = 10; width < 90; width++) {
      int most = width;
      assertThat(table.lines(0, 3, width))
          .allMatch(line -> new AttributedString(line).columnLength() <= most)
          .noneMatch(line -> line.contains("\u001b") || line.contains("\n"));
    }
  }

  @Test
  void namesSortByTheirNumbersAndFiltersIgnoreCase() {
    Table<String> table = tableOf("w-10", "Main", "w-2", "a");
    assertThat(table.sorted("NAME", false).rows()).containsExactly("a", "Main", "w-2", "w-10");
    assertThat(table.containing("W-").sorted("N", true).rows()).containsExactly("w-2", "w-10");
  }

  @Test
  void theCursorFollowsItsRowOnceItHasBeenMoved() {
    Cursor cursor = new Cursor();
    cursor.settle(tableOf("b", "a", "c"), 2);
    assertThat(cursor.index()).isZero();
    cursor.move(new Key(Key.Kind.DOWN, '\0'), tableOf("b", "a", "c"), 2);
    cursor.settle(tableOf("b", "c", "a"), 2);
    assertThat(List.of(cursor.index(), cursor.firstShown())).containsExactly(2, 1);
    cursor.settle(tableOf(), 2);
    assertThat(List.of(cursor.index(), cursor.firstShown())).containsExactly(0, 0);
  }

  @Test
  void theIntervalGrowsWithTheLoadButIgnoresSmallChanges() {
    assertThat(Monitor.intervalFor(2, 20)).isEqualTo(20);
    assertThat(Monitor.intervalFor(16, 20)).isEqualTo(320);
    assertThat(Monitor.intervalFor(10, 320)).isEqualTo(320);
    assertThat(Monitor.intervalFor(0.1, 320)).isEqualTo(20);
  }
}
