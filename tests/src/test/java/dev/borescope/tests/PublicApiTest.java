package dev.borescope.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds each public module to its {@code api.txt}, whose released lines may never go. */
class PublicApiTest {
  @ParameterizedTest
  @ValueSource(strings = {"jvmti", "trace", "heap"})
  void theApiIsExactlyWhatIsListed(String module) throws IOException {
    Path root = Project.ROOT.resolve(module);
    String api = listing(root.resolve("target/classes/dev/borescope/" + module));
    Path actual = Files.writeString(root.resolve("target/api.txt"), api);

    assertThat(api).contains("public ").doesNotContain(".internal.");
    assertThat(root.resolve("api.txt"))
        .as("to add to the API for good, copy %s over it", actual)
        .hasSameTextualContentAs(actual);
  }

  private static String listing(Path classes) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-protected", "-constants"));
    try (Stream<Path> files = Files.walk(classes)) {
      files
          .map(Path::toString)
          .filter(file -> file.endsWith(".class"))
          .sorted()
          .forEach(arguments::add);
    }
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    ToolProvider.findFirst("javap").orElseThrow().run(out, out, arguments.toArray(String[]::new));

    // Compilers order the members that they generate in different ways. Locking is no part of an
    // API.
    StringBuilder listing = new StringBuilder();
    for (String type : text.toString().split("(?m)^Compiled from .*\\R", -1)) {
      if (type.startsWith("public ")) {
        listing.append(type, 0, type.indexOf(" {\n")).append('\n');
        type.lines()
            .filter(line -> line.startsWith(" "))
            .map(line -> line.replace(" synchronized ", " "))
            .sorted()
            .forEach(member -> listing.append(member).append('\n'));
      }
    }
    return listing.toString().replaceAll("\\b(java\\.lang|dev\\.borescope\\.\\w+)\\.(?=[A-Z])", "");
  }
}
