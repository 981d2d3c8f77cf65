package dev.borescope.tests.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SharesMachine
class ApplicationTest {
  @TempDir Path directory;

  @OnEachJdk
  void recordsAnApplicationsTracepoints(Jdk jdk) {
    Traced traced =
        Traced.run(
            jdk,
            directory,
            "none,maximal=shop,external=Shop{exception},maximal=Shpo",
            Orders.class);

    assertThat(traced.result().out().lines())
        .containsExactly("heard Shop.3 a b c", "mismatch", "set 0 -1", "bad -1");
    assertThat(traced.result().err()).contains("'maximl' is not an option");
    assertThat(traced.mainEvents().stream().map(text -> text.replaceAll("0x\\w+", "HASH")))
        .containsExactly(
            "> order 7 for Ann",
            "tea costs 2.50, net",
            "a b c",
            "object HASH",
            "< order",
            "step 2",
            "step 4",
            "Till.price(6)",
            "Till.price = 60");
    assertThat(Traced.last(traced.file()).texts("warnings"))
        .anyMatch(warning -> warning.startsWith("'shpo' is not a built-in component"));
    assertThat(Traced.lines(Traced.files(directory, "Snap.*trc").get(0)))
        .startsWith("Shop.0 >order 7 for Ann", "Shop.2 tea costs 2.5, net");
  }

  @Test
  void doesNothingWithoutTheAgent() {
    Fork.Result result =
        Fork.run(
            Fork.java(Jdk.current(), directory, List.of("-cp", Traced.classPath()), Orders.class));

    assertThat(result.out()).isEqualTo("set -1 -1\nbad -1\n");
    assertThat(result.err()).contains("this JVM is not being traced").hasLineCount(1);
    assertThat(Traced.files(directory, ".*")).isEmpty();
  }

  @Test
  void isReachedByEachLaterAttachAndNeverThrowsThen() throws IOException {
    try (Fork service =
        new Fork(
            Fork.java(
                Jdk.current(),
                directory,
                List.of("-cp", Traced.classPath()),
                Orders.class,
                "serve"))) {
      service.awaitOutput("ready");
      for (String file : List.of("first.bore", "second.bore")) {
        Fork.Result attach =
            Fork.run(
                Commands.borescope(
                    directory,
                    "attach",
                    service.process().pid(),
                    "--trace",
                    "blackbox=1m,maximal=Shop",
                    "--duration",
                    "300ms",
                    "-o",
                    file));

        assertThat(attach.out()).as(attach.err()).contains("Shop.4", "do not suit its template");
        assertThat(Traced.last(directory.resolve(file)).text("complete")).isEqualTo("true");
      }
      assertThat(Files.readString(Path.of("/proc/" + service.process().pid() + "/maps")))
          .doesNotContain("memfd:borescope-trace");
      try (OutputStream in = service.process().getOutputStream()) {
        in.write('\n');
      }
      assertThat(service.await().exitCode()).isZero();
    }
  }
}
