package dev.borescope.tests.heap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.Tmux;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code heap explore} in a real terminal. */
class ExploreTest extends HeapTestBase {
  private static final String START = "Dominator tree";
  private static final String EXPLORE = "sh explore";

  @BeforeEach
  void dump() throws IOException {
    workload(Jdk.current(), "-Xmx100m", Browsed.class, "a.hprof");
    String command =
        BORESCOPE.stream().map(word -> "'" + word + "'").collect(Collectors.joining(" "));
    Files.writeString(
        directory.resolve("explore"), "echo $$ >pid; exec " + command + " heap explore a.hprof");
  }

  @Test
  void goesDownTheTreeAlongAndAgainstReferencesAndBack() {
    try (Tmux terminal = new Tmux(directory, 110, 24)) {
      terminal.press(EXPLORE, "Enter").await("all roots", "class Browsed 0x");
      terminal.press("Enter").await("ORDERS ArrayList", "size 300");
      terminal.press("Right").await("elementData Object[]");
      terminal.press("Enter").await("300 x Browsed$Order");
      terminal.press("Enter").await("the largest first", "> 40.1 kB");
      terminal.press("End").await("Enter shows more");
      terminal
          .press("Enter", "End")
          .await(screen -> !screen.matches("(?s).*(shows more|Reading).*"));
      terminal.press("Home", "Down", "f").await("number = 7", "lines = byte[]");
      terminal.await("\"\\u001b]2;taken\\u0007\\u001b[2J\\u000a\u6ce8\u6587 no. 7\"");
      assertThat(terminal.state("#{pane_title}")).doesNotContain("taken");

      terminal
          .press("/", "Browsed.ORDERS[7].lines", "Enter", "r")
          .await("Referrers: 1", "lines of Browsed$Order");
      terminal.press("Enter").await("[7] of Object[]");
      terminal
          .press("p")
          .await("elementData of ArrayList", "ORDERS of class Browsed", "It is a root");
      terminal.press("u").await(START, "ORDERS ArrayList");
      terminal.press("b", "b", "Left", "BSpace", "Escape").await("number = 7");

      // A key that is not known must not be taken for the letters in its sequence.
      terminal.press("F2", "/", "NO. 299x", "BSpace", "Enter").await("\"no. 299\", held by");
      terminal.press("/", "Browsed.ORDERS[299]", "Enter").await("Search: Browsed.ORDERS[299]\n");
      terminal.press("Enter").await("number = 299");
      terminal.press("/", "0", "x12", "Enter").await("the dump has no object 0x12");
      terminal.press("/", "browsed$or", "Enter").await("300 x Browsed$Order");
      terminal.press("Enter").await("the largest first", "held by");

      terminal.press("t").await("all roots");
      terminal.resize(30, 6);
      terminal.await(screen -> screen.matches(" retained Dominator tree\n(.{1,29}\n){5}"));
      terminal.resize(2, 1);
      terminal.press("j", "k");
      terminal.resize(100, 40);
      terminal.await(screen -> screen.contains("share") && screen.endsWith("q quit\n"));
    }
  }

  @Test
  void theTerminalIsRestoredHoweverItEnds() throws IOException {
    try (Tmux terminal = new Tmux(directory, 100, 24)) {
      // This shell, unlike the interactive one, does not mend the terminal after a signal.
      Files.writeString(
          directory.resolve("check"),
          "trap : INT; a=$(stty -g); "
              + EXPLORE
              + "; s=$?; test $a = $(stty -g) && echo \"restored $s\"");
      terminal.press("sh check", "Enter").await(START);
      assertThat(terminal.state("#{alternate_on} #{cursor_flag}")).isEqualTo("1 0");
      terminal.press("C-z").await("Stopped");
      assertRestored(terminal, "sh check");
      terminal.press("fg", "Enter").await(START);
      terminal.press("c").await("Classes");
      assertRestored(terminal.press("q"), "restored 0");

      terminal.press("sh check", "Enter").await(START);
      assertRestored(terminal.press("C-c"), "restored 130");

      terminal.press("sh check", "Enter").await(START);
      long pid = Long.parseLong(Files.readString(directory.resolve("pid")).strip());
      ProcessHandle.of(pid).orElseThrow().destroy();
      assertRestored(terminal, "restored 143");

      terminal.press("clear; TERM=dumb " + EXPLORE, "Enter").await("can move its cursor");
    }
    Fork.Result piped = Fork.run(command("heap explore a.hprof"));
    assertThat(piped.exitCode()).isEqualTo(1);
    assertThat(piped.err()).hasLineCount(1).contains("needs a terminal");
    assertThat(piped.out()).isEmpty();
  }

  private static void assertRestored(Tmux terminal, String expected) {
    String screen = terminal.await(text -> text.contains(expected) && !text.contains(START));
    assertThat(screen).doesNotContain("Exception");
    assertThat(terminal.state("#{alternate_on} #{cursor_flag}")).isEqualTo("0 1");
  }
}
