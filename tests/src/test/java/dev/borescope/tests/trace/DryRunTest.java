package dev.borescope.tests.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SharesMachine
class DryRunTest {
  private static final String TIMED =
      "Till.pri*,java.lang.Math.addExact,java.lang.Object.hashCode,Absent";
  private static final String TRACED =
      "maximal=mt,methods={Till.scan(),Till.check},mask=Till.refund";

  @TempDir Path directory;

  @OnEachJdk
  void listsWhatARunWouldMatchAndChangesNoClass(Jdk jdk) throws IOException {
    Files.writeString(directory.resolve("kept.bore"), "earlier");
    Fork.Result result =
        borescope(
            "run",
            "--dry-run",
            "--time",
            TIMED,
            "--trace",
            TRACED,
            "-o",
            "kept.bore",
            "--",
            jdk.tool("java"),
            "-Xlog:class+load=debug,redefine+class+load:file=classes.log",
            "-cp",
            Traced.classPath(),
            Till.class.getName());

    assertThat(result.out()).isEqualTo("refused\n");
    assertThat(Traced.plain(result.err()))
        .endsWith(
            """
            Would time 2 methods of 1 class:
              Till.price(int)
              Till.primitives(boolean, byte, char, short, long, float, double)
            Would not time (the JIT compiler replaces its code, so calls would be missed):
              java.lang.Math.addExact(int, int)
              java.lang.Math.addExact(long, long)
              java.lang.Object.hashCode()

            Would trace 3 methods of 1 class:
              Till.check(int)
              Till.refund(int)  values masked
              Till.scan(String, int)  values kept

            Warning: 'Absent' matched no method of a class that was loaded.
            This was a dry run: no class was changed, and nothing was recorded.
            """);
    assertThat(Traced.files(directory, ".*")).hasSize(2);
    assertThat(directory.resolve("kept.bore")).hasContent("earlier");
    try (InputStream file = Till.class.getResourceAsStream("Till.class")) {
      assertThat(directory.resolve("classes.log"))
          .content()
          .containsPattern("trace\\.Till source: .*\n.* bytes: " + file.readAllBytes().length + " ")
          .doesNotContain("redefined name=");
    }
  }

  @OnEachJdk
  void listsWhatAnAttachWouldMatchAndChangesNoClass(Jdk jdk) throws IOException {
    List<String> flags = List.of("-Xlog:redefine+class+load:file=classes.log");
    try (Fork till = new Fork(Fork.java(jdk, directory, flags, Till.class, "wait"))) {
      till.awaitOutput("waiting");
      Fork.Result result =
          borescope(
              "attach",
              till.process().pid(),
              "--dry-run",
              "--json",
              "--time",
              TIMED,
              "--trace",
              TRACED);
      till.process().getOutputStream().close();
      assertThat(till.await().exitCode()).isZero();

      JsonValue list = JsonValue.parse(Traced.plain(result.out()));
      assertThat(list.get("time").list("methods"))
          .map(it -> it.text("name") + it.text("descriptor"))
          .containsExactly("Till.price(I)I", "Till.primitives(ZBCSJFD)D");
      assertThat(list.get("time").list("skipped"))
          .map(it -> it.text("name"))
          .containsExactly(
              "java.lang.Math.addExact", "java.lang.Math.addExact", "java.lang.Object.hashCode");
      assertThat(list.get("trace").list("methods"))
          .map(it -> it.text("name") + " " + it.text("values"))
          .containsExactly("Till.check none", "Till.refund masked", "Till.scan kept");
      assertThat(list.texts("warnings")).hasSize(1);
    }
    assertThat(Traced.files(directory, ".*"))
        .singleElement()
        .satisfies(log -> assertThat(log).isEmptyFile());
  }

  @Test
  void needsAPattern() {
    Fork.Result result = borescope("run", "--dry-run", "--trace", "maximal=io", "--", "true");

    assertThat(result.err()).contains("no pattern").hasLineCount(1);
    assertThat(result.exitCode()).isEqualTo(2);
  }

  private Fork.Result borescope(Object... arguments) {
    return Fork.run(Commands.borescope(directory, arguments));
  }
}
