package dev.borescope.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.cli.Shell.Result;
import dev.borescope.tests.harness.Project;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest extends CommandTestBase {
  @Test
  void recordsJavaAndSuggestsACommandThatWorks() throws Exception {
    Result run = shell.borescope("run --interval 2ms -o app.bore -- java $SPIN 400").assertDone();

    assertThat(run.out()).isEmpty();
    assertThat(run.err()).containsPattern("\nFindings.*\n  1\\. Spin.spin uses \\d+% of");
    assertThat(run.err().lines().skip(1)).hasSizeLessThan(25);
    shell.run(suggestion(run, "Flame graph:")).assertDone();
    assertThat(shell.file("app.html")).content().contains("Spin.spin", "2 ms asked");
  }

  @Test
  void anAgentRunsAloneOrBesideTheSampler() throws Exception {
    Files.copy(
        Project.ROOT.resolve("examples/agents/target/agent-instances.jar"), shell.file("a,b.jar"));
    String flags = "run --agent a,b.jar=java.lang.Runtime ";

    Result alone = shell.borescope(flags + "sh -c 'cd /; java $SPIN 50'").assertDone();
    assertThat(alone.err()).contains("1 live java.lang.Runtime").doesNotContain("borescope: ");
    assertThat(shell.files()).containsExactly("a,b.jar");
    assertThat(shell.borescope(flags + "--cpu -o app.bore java $SPIN 50").assertDone().err())
        .contains("1 live java.lang.Runtime", "report app.bore");
    assertThat(shell.borescope(flags + "-o app.bore true").err())
        .contains("add --cpu")
        .hasLineCount(1);
    assertThat(shell.borescope("run --agent b.jar true").err())
        .contains("b.jar: no such file")
        .hasLineCount(1);
  }

  @Test
  void eachJvmOfAScriptHasARecordingAndOlderOnesAreLeftOut() throws Exception {
    recording("app-1.bore", "add", 1);
    Result run =
        shell.borescope("run -o app.bore sh -c 'java $SPIN 50 & cd /; java $SPIN 50; wait'");

    assertThat(run.assertDone().err()).doesNotContain("app-1.bore");
    assertThat(suggestion(run, "Full report:")).matches(".* report app.bore app-\\d+.bore");
    assertThat(shell.files()).hasSize(3);
  }

  @Test
  void theDefaultNameHasThePidAndJsonIsTheLastLine() throws Exception {
    Result run = shell.borescope("run --json -- sh -c 'printf $$; exec java $SPIN 50'");
    String name = "borescope-" + run.assertDone().out() + ".bore";

    assertThat(shell.files()).containsExactly(name);
    assertThat(run.err().lines().toList())
        .last()
        .asString()
        .startsWith("{\"exitCode\":0,")
        .contains("\"file\":\"" + name + "\"");
  }

  @Test
  void anAwkwardPathSurvivesEvenInTheCLocale() throws Exception {
    Result run =
        shell.run(
            """
            name='a b,"c'\\''%%q%,=\u00e9'
            mkdir "$name"
            LC_ALL=C "$BORESCOPE" run -o "$name/$name.bore" -- java $SPIN 50 &&
              test -s "$name/$name.bore"
            """);

    assertThat(shell.run(suggestion(run.assertDone(), "Full report:")).assertDone().out())
        .contains("Accuracy");
  }

  @Test
  void streamsArgumentsAndEnvironmentArePassedOn() throws Exception {
    Result run =
        shell.run(
            """
            echo expanded > file
            echo in | LC_ALL=C JAVA_TOOL_OPTIONS=-Xbad _JAVA_OPTIONS=-Xworse "$BORESCOPE" run -- \\
              sh -c 'cat; printf "<%s>" "$@"; echo; env; echo oops >&2; exit 7' \\
              sh @file '' -- -o '*' --help '${HOME}$$' '"q"' \u00e9
            """);

    assertThat(run.exitCode()).isEqualTo(7);
    assertThat(run.out())
        .startsWith("in\n<@file><><--><-o><*><--help><${HOME}$$><\"q\"><\u00e9>\n")
        .contains("\nLC_ALL=C\n", "\n_JAVA_OPTIONS=-Xworse\n")
        .containsPattern("\nJAVA_TOOL_OPTIONS=.*-Xrunborescope:.* -Xbad\n")
        .doesNotContain("BORESCOPE_HIDDEN", "JDK_JAVA_OPTIONS");
    assertThat(run.err()).startsWith("oops\nborescope: nothing was recorded").hasLineCount(2);
  }

  @Test
  void variablesWhoseNamesAShellRefusesArePassedOn() throws Exception {
    Result run =
        shell.run("env 'spring.profiles.active=a=b c' 'x-y=1\n2' \"$BORESCOPE\" run -- env");

    assertThat("\n" + run.out())
        .contains("\nspring.profiles.active=a=b c\n", "\nx-y=1\n2\n")
        .doesNotContain("BORESCOPE_HIDDEN");
  }

  @ParameterizedTest
  @CsvSource({"TERM, 143", "HUP, 129", "INT, 130"})
  void signalsArePassedOn(String signal, int exitCode) throws Exception {
    // With no terminal, and with no signal ignored, whatever started this test.
    Result run =
        shell.run(
            "setsid -w env --default-signal \"$BORESCOPE\" run -- sh -c 'kill -s "
                + signal
                + " $PPID; exec sleep 100'");

    assertThat(run.exitCode()).isEqualTo(exitCode);
    assertThat(run.err()).contains("nothing was recorded");
  }

  @Test
  void inATerminalIntIsNotSentASecondTime() throws Exception {
    Files.writeString(
        shell.file("child"), "trap 'echo again' INT; kill -s INT $PPID; sleep 1; echo end");
    Result run =
        shell.run(
            "script -qec 'exec env --default-signal \"$BORESCOPE\" run -- sh child' /dev/null");

    assertThat(run.assertDone().out()).contains("end").doesNotContain("again");
  }

  @Test
  void anEarlierRecordingIsReplacedOnlyByANewOne() throws Exception {
    byte[] earlier = Files.readAllBytes(recording("app.bore", "add", 1));

    shell.borescope("run -o app.bore -- true").assertOneLine(0, "nothing was recorded");
    shell.borescope("run -o app.bore -- no-such-command").assertOneLine(1, "No such file");
    assertThat(shell.borescope("run -o app.bore -- java -Xbad").exitCode()).isEqualTo(1);
    assertThat(shell.file("app.bore")).hasBinaryContent(earlier);

    shell.borescope("run -o app.bore -- java $SPIN 50").assertDone();
    assertThat(Files.readAllBytes(shell.file("app.bore"))).isNotEqualTo(earlier);
    assertThat(shell.files()).containsExactly("app.bore");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -o .                | 1 | directory
          -o notes.txt        | 1 | not a recording
          -o link.bore        | 1 | symbolic link
          -o missing/app.bore | 1 | no such directory
          --interval 10       | 2 | not a duration
          --interval 1us      | 2 | out of range
          --wal               | 2 | unknown option
          --depth 4           | 2 | goes only with --time
          """)
  void badOptionsStopItBeforeTheCommandStarts(String options, int exitCode, String cause)
      throws Exception {
    Files.writeString(shell.file("notes.txt"), "keep");
    Files.createSymbolicLink(shell.file("link.bore"), shell.file("elsewhere"));

    shell.borescope("run " + options + " -- touch started").assertOneLine(exitCode, cause);
    assertThat(shell.files()).containsExactly("link.bore", "notes.txt");
    assertThat(shell.file("notes.txt")).hasContent("keep");
  }

  @Test
  void aRecordingInProgressIsNotReplaced() throws Exception {
    Result second =
        shell.run(
            """
            "$BORESCOPE" run -o app.bore -- java $SPIN 60000 2> first.log &
            until "$BORESCOPE" report app.bore 2>&1 | grep -q Spin.spin; do
              kill -0 $! || exit
            done
            "$BORESCOPE" run -o app.bore -- touch started
            code=$?
            kill $!; wait; exit $code
            """);

    second.assertOneLine(1, "still recording");
    assertThat(shell.files()).containsExactly("app.bore", "first.log");
    assertThat(shell.file("first.log")).content().contains("Spin.spin").doesNotContain("no end");
  }

  @Test
  void aCommandIsRequired() throws Exception {
    shell.borescope("run --").assertOneLine(2, "COMMAND");
    shell.borescope("run shop.jar").assertOneLine(1, "put 'java -jar' before it");
    assertThat(shell.borescope("help run echo").assertDone().out())
        .startsWith("Usage: borescope run");
  }

  @ParameterizedTest
  @CsvSource({"app.HTML", "app.jfr"})
  void aNameOfAnotherFormatGetsAWarningAndARecording(String name) throws Exception {
    assertThat(shell.borescope("run -o " + name + " java $SPIN 50").assertDone().err())
        .startsWith("borescope: " + name + " will be a recording")
        .contains("report " + name);
  }

  private static String suggestion(Result run, String label) {
    assertThat(run.err()).contains(label);
    String rest = run.err().substring(run.err().indexOf(label) + label.length());
    return rest.lines().findFirst().orElseThrow().strip();
  }
}
