package dev.borescope.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class HelpTest {
  static Stream<String> commands() {
    return below(Commands.prepare()).map(line -> line.getCommandSpec().qualifiedName());
  }

  @ParameterizedTest
  @MethodSource("commands")
  void everyCommandHasExamplesThatParse(String name) {
    CommandLine command =
        below(Commands.prepare())
            .filter(line -> line.getCommandSpec().qualifiedName().equals(name))
            .findAny()
            .orElseThrow();

    List<String> examples =
        Stream.of(command.getCommandSpec().usageMessage().footer())
            .filter(line -> line.startsWith("  "))
            .map(line -> line.strip().replaceFirst("^source <\\((.*)\\)$", "$1").replace("%%", "%"))
            .toList();

    assertThat(examples).isNotEmpty().allMatch(example -> example.startsWith(name));
    for (String example : examples) {
      String[] words =
          Pattern.compile("(?:'[^']*'|[^ '])+")
              .matcher(example.substring("borescope ".length()))
              .results()
              .map(word -> word.group().replace("'", ""))
              .toArray(String[]::new);
      assertThat(Commands.prepare(words).parseArgs(words).hasSubcommand()).isTrue();
    }
  }

  private static Stream<CommandLine> below(CommandLine line) {
    return Stream.concat(
        Stream.of(line), line.getSubcommands().values().stream().flatMap(HelpTest::below));
  }
}
