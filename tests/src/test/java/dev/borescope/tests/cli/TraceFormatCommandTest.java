package dev.borescope.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.codecs.trc.Arguments;
import dev.borescope.internal.codecs.trc.Tracepoint;
import dev.borescope.internal.codecs.trc.TracepointType;
import dev.borescope.internal.codecs.trc.TrcHeader;
import dev.borescope.internal.codecs.trc.TrcWriter;
import dev.borescope.tests.attach.JsonValue;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class TraceFormatCommandTest extends CommandTestBase {
  private static final Tracepoint ENTER = Tracepoint.of("shop", 0, TracepointType.ENTRY, 1, "%llu");

  @Test
  void takesOpenJ9sFlagsInAnyPlace() throws Exception {
    trace("a.trc", 4, TrcWriter.NO_LIMIT, 1);

    var result =
        shell.borescope("traceformat -indent a.trc -threads=0x1 -timezone=-05:30 -statistics");
    assertThat(result.assertDone().out())
        .containsPattern("48 +2 +shop.0")
        .endsWith("Wrote 2 tracepoints to a.trc.fmt.\n");
    assertThat(shell.file("a.trc.fmt"))
        .content()
        .endsWith(
            """
            18:30:00.000000001 *0x0000000000000001 shop.0              Entry      >-1
            18:30:00.000000003  0x0000000000000001 shop.0              Entry        >-3
            """);
    assertThat(modeOf("a.trc.fmt")).isEqualTo("rw-------");

    Files.move(shell.file("a.trc.dat"), shell.file("b.dat"));
    shell
        .borescope("traceformat a.trc -indent=no out -datfile=b.dat -dates -unsigned")
        .assertDone();
    assertThat(shell.file("out"))
        .content()
        .contains("1970-01-01 00:00:00.000000003 *", "Entry      >18446744073709551613\n");
    assertThat(shell.borescope("traceformat a.trc -format_time=no --json").assertDone().out())
        .contains("\"tracepoints\":4", "No catalogue has shop");
    assertThat(shell.file("a.trc.fmt")).content().contains("\n4294967299 *");
  }

  @Test
  void readsWrappedFilesAndGenerations() throws Exception {
    trace("w.trc", 1000, 10_000, 1);
    trace("g#.trc", 1000, 10_000, 5);

    assertThat(shell.borescope("traceformat w.trc").assertDone().err()).contains("add -sort");
    assertThat(shell.borescope("traceformat 'g#.trc' g").assertDone().out())
        .contains("1,000 trace");
    assertThat(Files.readAllLines(shell.file("g")).stream().filter(line -> line.contains("Entry")))
        .isSorted();
  }

  @Test
  void aTargetsTextCannotMoveTheCursorOrForgeALine() throws Exception {
    TrcHeader header = TrcHeader.of(0, "VM", List.of("-Da=\u001b[2J"), List.of(), 1000);
    try (TrcWriter out =
        TrcWriter.toFile(shell.file("a.trc").toString(), header, TrcWriter.NO_LIMIT, 1)) {
      out.selectThread(1, "one\rtwo");
      out.write(
          Tracepoint.of("shop", 0, TracepointType.EVENT, 1, "%.*s"),
          1,
          new Arguments().text("caf\u00e9\n\u001b[1m\u202e\tend"));
    }

    shell.borescope("traceformat a.trc out -unsigned").assertDone();

    assertThat(Files.readString(shell.file("out")))
        .contains("-Da=\\u001b[2J\n", "one\\u000dtwo\n")
        .endsWith("caf\u00e9\\u000a\\u001b[1m\\u202e\tend\n");
  }

  @Test
  void tracepointsShowsWhatJ9sNumbersStandFor() throws Exception {
    var result = shell.borescope("tracepoints j9mm.395 j9mm.20").assertDone();

    assertThat(result.out())
        .containsPattern("gc.6 +event +6  allocated .*\n  j9mm.395 +event +1\n")
        .hasLineCount(3);
    assertThat(result.err()).contains("the nearest that has one is j9mm.51").hasLineCount(1);
    JsonValue point =
        JsonValue.parse(shell.borescope("tracepoints j9jcl.336 --json").out())
            .list("tracepoints")
            .get(0);
    assertThat(point.list("j9").get(0).text("type")).isEqualTo("exception exit");
    shell.borescope("tracepoints shop").assertOneLine(1, "not a built-in component");
  }

  @Test
  void badInputFailsAndChangesNothing() throws Exception {
    trace("a.trc", 4, TrcWriter.NO_LIMIT, 1);

    shell.borescope("traceformat a.trc.dat").assertOneLine(1, "not a binary trace");
    shell.borescope("traceformat a.trc a.trc.dat").assertOneLine(1, "it is an input");
    shell.borescope("traceformat a.trc -timezone=5").assertOneLine(2, "+05:30");
    assertThat(shell.files()).containsExactly("a.trc", "a.trc.dat");
  }

  private void trace(String name, int events, long limit, int generations) throws IOException {
    TrcHeader header = TrcHeader.of(0, "VM", List.of(), List.of(), 1000);
    try (TrcWriter out =
        TrcWriter.toFile(shell.file(name).toString(), header, limit, generations)) {
      for (int event = 0; event < events; event++) {
        out.selectThread(event % 2, "thread");
        out.write(ENTER, event, new Arguments().int64(-event));
      }
    }
  }
}
