package dev.borescope.tests.hprof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class OptionsTest extends HprofTestBase {
  private static final Jdk JDK = Jdk.current();

  static Stream<Arguments> refusals() {
    return Stream.of(
        Arguments.of("bogus=1", "Unknown option: bogus"),
        Arguments.of("depth=1,help", "Unknown option: help"),
        Arguments.of("Heap=all", "Unknown option: Heap"),
        Arguments.of("depth=1,,", "Unknown option: ,"),
        Arguments.of("=1", "general syntax error parsing options"),
        Arguments.of("heap=off", "heap option value must be dump|sites|all"),
        Arguments.of("heap=", "syntax error parsing heap=dump|sites|all"),
        Arguments.of("cpu=off", "cpu option value must be y|samples|times|old"),
        Arguments.of("format=a|b", "format option value must be a|b"),
        Arguments.of("depth=-1", "depth option value must be decimal and >= 0"),
        Arguments.of("interval=0", "interval option value must be decimal and > 0"),
        Arguments.of("cutoff=1f", "cutoff option value must be floating point and >= 0"),
        Arguments.of("lineno=yes", "lineno option value must be y|n"),
        Arguments.of("net=nowhere", "net option missing port"),
        Arguments.of("format=b,monitor=y", "monitor=y is not supported with format=b"),
        Arguments.of("format=b,cpu=old", "cpu=times|old is not supported with format=b"),
        Arguments.of("file=a,file=b", "file or net options should only appear once"));
  }

  @ParameterizedTest
  @MethodSource("refusals")
  void aBadOptionEndsTheJvmBeforeMain(String options, String reason) throws Exception {
    Fork.Result result = Fork.run(zoo(JDK, options, "keep 1"));

    assertThat(result.err()).isEqualTo(refusal(options, reason) + "\n");
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.out()).isEmpty();
    assertThat(files()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("refusals")
  void theOriginalRefusesInTheSameWords(String options, String reason) {
    Fork.Result result = Fork.run(zoo(original(), options, "keep 1"));

    assertThat(result.err()).startsWith(refusal(options, reason));
    assertThat(result.exitCode()).isEqualTo(1);
  }

  @Test
  void anOutputThatCannotBeHadIsRefused() {
    Fork.Result file = Fork.run(zoo(JDK, "cpu=y,file=missing/out", "keep 1"));
    Fork.Result port = Fork.run(zoo(JDK, "cpu=y,net=127.0.0.1:99999", "keep 1"));

    assertThat(file.err()).startsWith("HPROF ERROR: can't create profile file: missing/out");
    assertThat(port.err()).isEqualTo("HPROF ERROR: can't connect to 127.0.0.1:99999\n");
    assertThat(Stream.of(file, port)).allMatch(it -> it.exitCode() == 1 && it.out().isEmpty());
  }

  @Test
  void aSecondAgentEndsTheJvm() {
    Fork.Result result = Fork.run(zoo(JDK, "cpu=y -Xrunhprof", "keep 1"));

    assertThat(result.exitCode()).isEqualTo(9);
    assertThat(result.err())
        .startsWith("HPROF ERROR: Cannot load this JVM TI agent twice")
        .endsWith("\nHPROF TERMINATED PROCESS\n");
  }

  @Test
  void helpGoesToStandardOutputAndTheProgramDoesNotRun() throws Exception {
    Fork.Result result = Fork.run(zoo(JDK, "-Xrunhprof:help", "keep 1"));

    assertThat(result.exitCode()).isZero();
    assertThat(result.out()).contains("heap=dump|sites|all").doesNotContain("done at");
    assertThat(files()).isEmpty();
  }

  @Test
  void theEnvironmentAddsOptionsAndIdleOnesAreAccepted() throws Exception {
    ProcessBuilder command =
        zoo(JDK, "-Xrunhprof:heap=sites,msa=y,gc_okay=n,debug=n,logflags=0,cutoff=2,", "none");
    command.environment().put("_JAVA_HPROF_OPTIONS", "cpu=y,verbose=n,file=a b=%p");

    Fork.Result result = Fork.run(command);

    assertThat(result.err()).isEmpty();
    TextFile file = new TextFile(Files.readString(directory.resolve("a b=%p")));
    assertThat(file.titles()).containsExactly("SITES", "CPU SAMPLES");
    assertThat(file.only("SITES").rows()).isEmpty();
  }

  @Test
  void forceReplacesALinkAndNotItsTarget() throws Exception {
    Path target = Files.writeString(directory.resolve("target"), "precious");
    Path file = Files.createSymbolicLink(directory.resolve("java.hprof.txt"), target);

    profile(JDK, "cpu=samples", "none");

    assertThat(target).hasContent("precious");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void withoutForceAnOldFileStays() throws Exception {
    for (String name : new String[] {"java.hprof.txt", "p.out", "java.hprof"}) {
      Files.writeString(directory.resolve(name), "old");
    }

    long text = Fork.run(zoo(JDK, "cpu=y,force=n", "none")).pid();
    long named = Fork.run(zoo(JDK, "cpu=y,force=n,file=p.out", "none")).pid();
    long binary = Fork.run(zoo(JDK, "cpu=y,force=n,format=b", "none")).pid();

    assertThat(files())
        .hasSize(6)
        .contains("java.hprof." + text + ".txt", "p.out." + named + ".txt", "java.hprof." + binary);
    assertThat(directory.resolve("p.out")).hasContent("old");
  }

  @Test
  void aDescriptorIsWrittenToAndNotReplaced() throws Exception {
    Fork.run(inShell("exec 3>java.hprof.txt", zoo(JDK, "cpu=y,file=/dev/fd/3", "none")));

    assertThat(text().titles()).containsExactly("CPU SAMPLES");
  }

  @Test
  void aFullDiskStopsOnlyTheProfiling() throws Exception {
    Fork.Result result =
        Fork.run(inShell("ulimit -f 8", zoo(JDK, "heap=all,cutoff=0 -XX:-UsePerfData", "exit 3")));

    assertThat(result.exitCode()).isEqualTo(3);
    assertThat(result.err())
        .contains("HPROF ERROR: can't dump the heap", "HPROF ERROR: can't write to java.hprof.txt");
    assertThat(files()).containsExactly("java.hprof.txt");
  }

  private static ProcessBuilder inShell(String first, ProcessBuilder builder) {
    builder.command().addAll(0, List.of("sh", "-c", first + "; exec \"$@\"", "sh"));
    return builder;
  }

  private static String refusal(String options, String reason) {
    return "HPROF ERROR: hprof option error: " + reason + " (" + options + ")";
  }
}
