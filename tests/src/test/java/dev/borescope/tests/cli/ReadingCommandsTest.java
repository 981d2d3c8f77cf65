package dev.borescope.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code report} and {@code convert}. */
class ReadingCommandsTest extends CommandTestBase {
  @Test
  void inputsAreMergedAndOneNamedTwiceCountsOnce() throws Exception {
    recording("a.bore", "add", 300);
    recording("b.bore", "pay", 100);

    assertThat(shell.borescope("report a.bore ./*.bore --kind CPU").assertDone().out())
        .contains("400 samples")
        .containsPattern("75.0% +3 s +75.0% +shop.Cart.add");
  }

  @Test
  void jsonHasTheDocumentedFields() throws Exception {
    recording("a.bore", "caf\u00e9", 100);

    assertThat(shell.borescope("report a.bore --json").assertDone().out())
        .isEqualToIgnoringNewLines(
            """
            {"kind":"cpu","samples":100,"cpuNanos":1000000000,
            "recordings":[{"file":"a.bore","pid":0,"program":"","jvm":"",
            "start":"1970-01-01T00:00:00Z","durationNanos":1000000000,"intervalNanos":10000000,
            "samples":100,"complete":true,"labels":{}}],
            "accuracy":{"stacksTaken":100,"marginOfError":0.098,"achievedIntervalNanos":10000000,
            "brokenNanos":0,"broken":[],"missedNanos":0,"processCpuNanos":0,"ownCpuNanos":0,
            "estimatedNanos":0,"safepointBiased":false,"warnings":[]},
            "methods":[{"name":"shop.Cart.caf\\u00E9","type":"java","file":"Cart.java",
            "selfNanos":1000000000,"totalNanos":1000000000}],
            "lines":[{"method":"shop.Cart.caf\\u00E9","file":"Cart.java","line":7,
            "cpuNanos":1000000000}],
            "threads":[{"name":"main","cpuNanos":1000000000}],"labels":[],
            "findings":[{"type":"cpu","text":"Cart.caf\\u00E9 uses 100% of the CPU time.",
            "evidence":["All of that is at Cart.caf\\u00E9(Cart.java:7)."],
            "costNanos":1000000000,"victims":[],"line":"Cart.caf\\u00E9(Cart.java:7)",
            "remedy":"Do that work less often, cache its result, or use a cheaper algorithm.",
            "kind":"cpu","method":"shop.Cart.caf\\u00E9"}],
            "workNanos":1000000000,"warmUpNanos":0,"checked":["hot methods","exceptions"],
            "safepoints":[],"gcCalls":[],"gauges":[]}
            """);
  }

  @Test
  void outputsArePrivateAndReplaceEarlierOnes() throws Exception {
    recording("a.bore", "add", 3);
    shell
        .run(
            """
            umask 0
            echo old | tee a.HTML > a.Collapsed
            "$BORESCOPE" report a.bore -o a.HTML && "$BORESCOPE" convert a.bore -o a.Collapsed
            """)
        .assertDone();

    assertThat(shell.file("a.HTML")).content().contains("<canvas", "shop.Cart.add");
    assertThat(shell.file("a.Collapsed")).hasContent("shop.Cart.add 3");
    assertThat(modeOf("a.HTML")).isEqualTo(modeOf("a.Collapsed")).isEqualTo("rw-------");
    assertThat(shell.files()).containsExactly("a.Collapsed", "a.HTML", "a.bore");
  }

  @Test
  void aWriteThatFailsHalfWayKeepsTheEarlierFile() throws Exception {
    recording("a.bore", "add", 3);

    shell
        .run("echo old > a.html; ulimit -f 8; \"$BORESCOPE\" report a.bore -o a.html")
        .assertOneLine(1, "cannot write a.html");
    assertThat(shell.file("a.html")).hasContent("old");
    assertThat(shell.files()).containsExactly("a.bore", "a.html");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          report missing.bore                   | 1 | missing.bore
          report foreign.bore                   | 1 | foreign.bore
          report damaged.bore -o new.html       | 1 | damaged.bore
          report bore.html -o ./bore.html       | 1 | it is an input
          report a.bore -o bore.html            | 1 | it is a recording
          report a.bore -o link.html            | 1 | symbolic link
          report a.bore > /dev/full             | 1 | cannot write the result
          convert a.bore -o no/a.collapsed      | 1 | no such directory
          convert a.bore -o a.svg               | 2 | .collapsed
          convert a.bore                        | 2 | --output
          report a.bore -o a.bore               | 2 | .html
          report a.bore --kind heat             | 2 | --kind: 'heat' is not a kind; give one of cpu,
          report a.bore --from soon             | 2 | borescope: --from: 'soon'
          attach shop                           | 2 | borescope: PID: 'shop' is not
          traceformat a.bore                    | 1 | borescope convert
          report a.bore --colour                | 2 | unknown option
          report                                | 2 | FILE
          reprot a.bore                         | 2 | did you mean
          """)
  void badInputGetsOneLineAndChangesNothing(String arguments, int exitCode, String cause)
      throws Exception {
    byte[] good = Files.readAllBytes(recording("a.bore", "add", 3));
    byte[] damaged = good.clone();
    damaged[damaged.length / 2] ^= 1;
    Files.write(shell.file("damaged.bore"), damaged);
    Files.write(shell.file("bore.html"), good);
    Files.writeString(shell.file("foreign.bore"), "This is no recording.");
    Files.createSymbolicLink(shell.file("link.html"), shell.file("a.bore"));

    shell.borescope(arguments).assertOneLine(exitCode, cause);
    assertThat(shell.file("a.bore")).hasBinaryContent(good);
    assertThat(shell.file("bore.html")).hasBinaryContent(good);
    assertThat(shell.files()).hasSize(5);
  }

  @Test
  void lastPicksThreadsAsReportDoes() throws Exception {
    recording("a.bore", "add", 3);

    assertThat(shell.borescope("last a.bore --thread 'M*N'").assertDone().out())
        .startsWith("a.bore: unknown program, 1970-01-01")
        .contains("\n\"main\"\n");
    shell.borescope("last a.bore --thread exec").assertOneLine(1, "matches no thread");
  }
}
