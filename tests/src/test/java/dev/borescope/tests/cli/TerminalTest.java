package dev.borescope.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Test;

class TerminalTest extends CommandTestBase {
  @Test
  void bashCompletesCommandsOptionsAndKinds() throws Exception {
    String offers =
        shell
            .run(
                """
                "$BORESCOPE" completion > completion
                bash -c '
                  . ./completion
                  offer() {
                    COMP_WORDS=(borescope "$@") COMP_CWORD=$# COMP_LINE="borescope $*"
                    _complete_borescope
                    echo "${COMPREPLY[*]}"
                  }
                  offer att; offer heap lea; offer run --loc; offer report --kind wa'
                """)
            .assertDone()
            .out();

    assertThat(offers.lines()).containsExactly("attach", "leaks", "--locks", "wall");
  }

  @Test
  void colourIsOnlyForATerminalThatWantsIt() throws Exception {
    assumeTrue(shell.run("command -v script").exitCode() == 0, "needs util-linux's script");
    recording("a.bore", "add", 100);
    String onTerminal = "script -qec '\"$BORESCOPE\" report a.bore' /dev/null";

    assertThat(shell.run("unset NO_COLOR; " + onTerminal).assertDone().out())
        .contains("\033[1mHot methods");
    assertThat(shell.run("NO_COLOR=1 " + onTerminal).assertDone().out())
        .contains("Hot methods")
        .doesNotContain("\033");
    assertThat(shell.run("\"$BORESCOPE\" report a.bore; \"$BORESCOPE\" --help").out())
        .contains("Hot methods", "Usage")
        .doesNotContain("\033");
  }
}
