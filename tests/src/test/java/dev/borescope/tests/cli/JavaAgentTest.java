package dev.borescope.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.attach.Service;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.hprof.Hprof;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JavaAgentTest extends CommandTestBase {
  private static final String AGENT = "-javaagent:" + Commands.JAR;

  @ParameterizedTest
  @MethodSource("dev.borescope.tests.harness.Jdk#all")
  void recordsQuietlyAndLeavesNoCopyBehind(Jdk jdk) throws Exception {
    Path temporary = Files.createDirectory(shell.file("tmp"));

    Fork.Result result =
        spin(
            jdk,
            "--enable-native-access=ALL-UNNAMED",
            "-Djava.io.tmpdir=" + temporary,
            AGENT + "=cpu,time=Spin.main,output=a.bore");

    assertThat(result.err() + result.out()).isEmpty();
    assertThat(temporary).isEmptyDirectory();
    assertThat(shell.borescope("report a.bore").assertDone().out())
        .contains("Spin.spin")
        .doesNotContain("safepoint");
    shell.borescope("convert a.bore --kind calls -o a.collapsed").assertDone();
    assertThat(shell.file("a.collapsed")).hasContent(Spin.class.getName() + ".main 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-Djava.io.tmpdir=/dev/null", "-Dos.name=FreeBSD", "-Dos.arch=riscv64"})
  void theApplicationRunsOnWhereItCannotLoad(String obstacle) {
    assertThat(spin(Jdk.current(), obstacle, AGENT).err().lines())
        .filteredOn(line -> line.startsWith("borescope: "))
        .singleElement()
        .asString()
        .endsWith("the application runs on unrecorded");
  }

  @Test
  void anOldJvmRunsOn() throws Exception {
    assumeTrue(Hprof.original().isPresent(), "needs " + Hprof.ORIGINAL_VARIABLE);

    String java = Hprof.original().orElseThrow().tool("java");

    assertThat(shell.run(java + " '" + AGENT + "' -version").assertDone().err())
        .contains("older than 17");
  }

  @Test
  void givesWayToAnEarlierAgent() throws Exception {
    Fork.Result result =
        spin(Jdk.current(), Project.agent("output=first.bore"), AGENT + "=output=second.bore");

    assertThat(result.err()).contains("already loaded");
    assertThat(shell.files()).containsExactly("first.bore");
  }

  @Test
  void waitsDormantForACommand() throws Exception {
    List<String> options = List.of("-XX:+DisableAttachMechanism", AGENT + "=dormant");
    try (Fork jvm =
        Commands.ready(Fork.java(Jdk.current(), shell.file(""), options, Service.class))) {
      assertThat(shell.borescope("threads " + jvm.process().pid()).assertDone().out())
          .contains("Service.");
    }
  }

  private Fork.Result spin(Jdk jdk, String... options) {
    Fork.Result result =
        Fork.run(Fork.java(jdk, shell.file(""), List.of(options), Spin.class, "300"));
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result;
  }
}
