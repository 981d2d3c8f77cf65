package dev.borescope.tests.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.NativeLibraries;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SharesMachine
class NativeTraceTest {
  private static final String OUTPUT = "1.09951162755875E12\n1.5\n7\nfrom C\ndone\n";

  @TempDir Path directory;

  @OnEachJdk
  void nativeMethodsGetTheirArgumentsAndShowThem(Jdk jdk) {
    Traced traced =
        run(
            jdk,
            "none,maximal={mt,j9vm.122,j9mm.131},methods={*/Natives.*(),java/lang/Runtime.gc}");

    assertThat(traced.result().out()).isEqualTo(OUTPUT);
    assertThat(traced.mainEvents())
        .containsSubsequence(
            "Natives.mix(-1, 0.5, -300, 'A', 0.25, 5, 1099511627776, true, 7, -8, 9, \"four\")",
            "Natives.callBack(char[7](\"hunter2\"))",
            "JNI GetStaticMethodID of Natives.length ([C)I",
            "Natives.length(char[7](\"hunter2\"))",
            "Natives.send(byte[20](\"GET /\\x0d\\x0akey=sk_live_1\"), char[100](\""
                + "\\x00".repeat(32)
                + "\"...))",
            "System.gc",
            "java.lang.Runtime.gc")
        .anyMatch(text -> text.matches("Natives.half.* 1\\.5"))
        .anyMatch(text -> text.matches("Natives.fail.*IllegalStateException\\(\"from C\"\\)"));
    assertThat(Traced.last(traced.file()).get("trace").get("held").fields().keySet())
        .contains("mt.2", "mt.5", "mt.8", "mt.11", "mt.27");
  }

  @OnEachJdk
  void theyAreCountedApartAndSetOffTriggers(Jdk jdk) {
    Traced traced =
        run(
            jdk,
            "none,count=mt,methods=*/Natives.*,trigger={method{java/lang/Runtime.gc,snap},method{java/lang/Thread.sleep,,snap}}");
    JsonValue counted = Traced.last(traced.file()).get("trace").get("counted");

    assertThat(Traced.files(directory, "Snap.*trc")).hasSize(2);
    assertThat(counted.number("mt.2")).isEqualTo(2);
    assertThat(counted.number("mt.5")).isEqualTo(jdk.feature() == 17 ? 4 : 3);
    assertThat(counted.number("mt.27")).isOne();
  }

  @Test
  void masksCoverArraysAndWhatANativeMethodCalls() throws IOException {
    Traced traced =
        run(
            Jdk.current(),
            "maximal=mt,methods=*/Natives.*(),mask=*/Natives.callBack,masktext=sk_live");

    assertThat(traced.mainEvents())
        .contains("Natives.callBack(***)", "Natives.length(***)")
        .anyMatch(text -> text.startsWith("Natives.send(byte[](\"***\"), char[100]("));
    String bytes = new String(Files.readAllBytes(traced.file()), StandardCharsets.ISO_8859_1);
    assertThat(bytes.replace("\0", "")).contains("four").doesNotContain("hunter2", "sk_live");
  }

  @Test
  void everyMethodIsMaskedInPlaceOfANativeOneWithoutAWrapper() {
    Traced traced = run(Jdk.current(), "maximal=mt,methods=*/Natives.*()", Natives.Crowded.class);

    assertThat(traced.mainEvents())
        .contains("Natives.length(char[7](\"at once\"))", "Natives.length(***)");
  }

  @Test
  void thatMaskHoldsFromTheMomentThatNoWrapperIsFound() {
    String options = "maximal=mt,methods=*/Natives.*(),mask=*/Natives.half";

    assertThat(run(Jdk.current(), options, Natives.Crowded.class).mainEvents())
        .filteredOn(event -> event.startsWith("Natives.length("))
        .containsExactly("Natives.length(***)", "Natives.length(***)");
  }

  @OnEachJdk
  void theWholeOfJavaLangCanBeTracedAndTheJvmSaysNothing(Jdk jdk) {
    Traced traced = run(jdk, "none,count=mt{nativeMethods},methods={java/lang*.*(),java/io/File*}");

    assertThat(traced.result().out()).isEqualTo(OUTPUT);
    assertThat(Traced.last(traced.file()).get("trace").get("counted").number("mt.2"))
        .isGreaterThan(20);
  }

  @OnEachJdk
  void attachingWrapsWhatIsAlreadyLinkedEachTime(Jdk jdk) throws IOException {
    List<String> flags = List.of("-Xmx100m", "--enable-native-access=ALL-UNNAMED");
    try (Fork app =
        new Fork(Fork.java(jdk, directory, flags, Natives.class, library(jdk), "again"))) {
      app.awaitOutput("done");
      for (int round = 0; round < 2; round++) {
        String pid = Long.toString(app.process().pid());
        try (Fork attach =
            new Fork(
                Commands.borescope(
                    directory,
                    "attach",
                    pid,
                    "--trace",
                    "print={mt,j9mm.20},methods=*/Natives.half()",
                    "-o",
                    "a.bore"))) {
          attach.awaitOutput("Recording");
          attach.awaitOutput("'j9mm.20' has no counterpart");
          app.process().getOutputStream().write(0);
          app.process().getOutputStream().flush();
          attach.awaitOutput("return value: (float)1.5");
          Commands.signal("INT", attach.process().pid());
          assertThat(attach.await().out()).containsOnlyOnce("half(F)F native method, this");
        }
      }
      app.process().getOutputStream().write(0);
      app.process().getOutputStream().close();
      assertThat(app.await().out()).isEqualTo(OUTPUT.repeat(4));
    }
  }

  @Test
  void anInitialiserThatHasRunGetsAWarningAtOnce() {
    Traced traced =
        run(
            Jdk.current(),
            "trigger={method{java/lang/String.<clinit>,snap},method{*/Till.<clinit>,snap}}");

    assertThat(traced.result().err())
        .isEqualTo(
            "borescope: 'java/lang/String.<clinit>' comes too late for java.lang.String, whose initialiser has already run.\n");
  }

  @Test
  void theBoxIsInItsFileWhereRoomCannotBeReserved() {
    Jdk jdk = Jdk.current();
    ProcessBuilder java =
        Traced.java(jdk, directory, "maximal=mt," + Traced.TILL, List.of(), Till.class);
    java.environment()
        .put("LD_PRELOAD", NativeLibraries.compile(jdk, directory, "no_fallocate").toString());
    Traced traced = new Traced(directory, Fork.run(java));

    assertThat(traced.result().err()).isEmpty();
    assertThat(traced.mainEvents()).anyMatch(text -> text.startsWith("Till.main("));
  }

  private Traced run(Jdk jdk, String options) {
    return run(jdk, options, Natives.class);
  }

  private Traced run(Jdk jdk, String options, Class<?> main) {
    List<String> flags = List.of("--enable-native-access=ALL-UNNAMED");
    Fork.Result result = Fork.run(Traced.java(jdk, directory, options, flags, main, library(jdk)));
    assertThat(result.exitCode()).as(result.err()).isZero();
    return new Traced(directory, result);
  }

  private String library(Jdk jdk) {
    return NativeLibraries.compile(jdk, directory, "native_calls").toString();
  }
}
