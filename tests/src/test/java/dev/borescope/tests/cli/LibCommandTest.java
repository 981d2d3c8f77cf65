package dev.borescope.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class LibCommandTest extends CommandTestBase {
  @Test
  void thePrintedCommandRecords() throws Exception {
    String usage = shell.borescope("lib 'new dir/lib'").assertDone().out();
    String command = usage.lines().filter(line -> line.contains("output=")).findAny().orElseThrow();

    shell.run(command.replace("-jar app.jar", "$SPIN 300")).assertDone();
    assertThat(shell.borescope("report app-*.bore").assertDone().out()).contains("Spin.spin");
  }

  @Test
  void aLibraryInUseIsReplacedAndNotRewritten() throws Exception {
    String json =
        shell
            .run("echo old > in-use; ln in-use libborescope.so; \"$BORESCOPE\" lib --json .")
            .assertDone()
            .out();

    assertThat(shell.file("in-use")).hasContent("old");
    assertThat(modeOf("libborescope.so")).isEqualTo("rw-r--r--");
    assertThat(json)
        .contains("\"bytes\":" + Files.size(shell.file("libborescope.so")))
        .contains("\"jvmOption\":\"-agentpath:/");
  }

  @Test
  void aPlaceThatCannotServeGetsOneLine() throws Exception {
    Files.createFile(shell.file("file"));

    shell.borescope("lib file").assertOneLine(1, "not a directory");
    shell.borescope("lib a=b").assertOneLine(1, "'='");
    assertThat(shell.files()).containsExactly("file");
  }
}
