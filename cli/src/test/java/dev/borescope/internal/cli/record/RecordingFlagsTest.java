package dev.borescope.internal.cli.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.options.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

class RecordingFlagsTest {
  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"DORMANT", "RUN"})
  void runAndAttachHaveEachFlagWithItsHelp(Option option) {
    for (Object command : List.of(new RunCommand(), new AttachCommand())) {
      assertThat(new CommandLine(command).getUsageMessage().replaceAll("\\s", ""))
          .contains(option.flag(), option.help().replace(" ", ""));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --json java                                 | ''
          --wall --cpu=false --interval 1,5ms java    | wall,interval=1500000ns
          --time A,B --time !C --budget 0,5% java     | time=A%,B,time=!C,budget=0.5
          --label a=%h --label b=5%,x --rotate 1s java| label=a=%h,label=b=5%%%,x,rotate=1000000000ns
          --trace -Xtrace:none java                   | ''
          --trace print=mt java -Xtrace:what Main     | trace=print=mt,trace=what
          --time * --depth 3 --dry-run java           | time=*,depth=3,dryrun
          """)
  void becomeTheAgentsText(String words, String text) {
    assertThat(optionsOfRun(words).text()).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --interval 1s --interval 2s java  | only once
          --time A --budget 0.02 java       | is not a percentage
          --trace print=mt --dry-run java   | --dry-run has no pattern to try
          --agent pom.xml -o a.bore java    | add --cpu, or drop --output
          --agent pom.xml --label a=b java  | add --cpu, or drop --label
          --max-size 9MB java -Xtrace Main  | --max-size is under twice the black box
          java -Xtrace:colour Main          | --trace: in the trace options
          """)
  void whatTheAgentWouldRefuseIsWrongUsage(String words, String cause) {
    assertThatThrownBy(() -> optionsOfRun(words))
        .isInstanceOf(ParameterException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void theTargetNeedsNeitherOurDirectoryNorAPropertiesFile(@TempDir Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve("trace.properties"), "stackdepth=7\n");

    assertThat(optionsOfRun("--agent pom.xml --trace properties=" + file + " java").text())
        .isEqualTo("agent=" + Path.of("pom.xml").toAbsolutePath() + ",trace=stackdepth=7");
  }

  private static AgentOptions optionsOfRun(String words) {
    RunCommand run = new RunCommand();
    new CommandLine(run).setStopAtPositional(true).parseArgs(words.split(" ", -1));
    return run.flags.options(XtraceFlags.lift(run.command));
  }
}
