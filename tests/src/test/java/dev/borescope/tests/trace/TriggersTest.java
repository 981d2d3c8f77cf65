package dev.borescope.tests.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.formats.jstack.JstackReader;
import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SharesMachine
class TriggersTest {
  @TempDir Path directory;

  @Test
  void tracesOnlyBetweenAMethodsEntryAndExitWithinDelayAndLimit() {
    String options =
        "none,maximal=mt,methods=*.price(),resumecount=1,trigger=method{*/Till.scan,resumethis,suspendthis,1,4}";
    Traced traced = Traced.run(Jdk.current(), directory, options, Till.class);

    assertThat(traced.mainEvents())
        .containsExactly(
            "Till.scan",
            "Till.price(2)",
            "Till.price = 20",
            "Till.scan",
            "Till.scan",
            "Till.price(3)",
            "Till.price = 30",
            "Till.scan");
  }

  @Test
  void aThrowableThatNoClassMatchedGetsAWarning() {
    String options = "trigger={throw{Nope,jstacktrace},throw{ArrayStoreException,jstacktrace}}";
    Traced traced = Traced.run(Jdk.current(), directory, options, Till.class);

    assertThat(Traced.last(traced.file()).texts("warnings"))
        .containsExactly("'throw{Nope,jstacktrace}' matched no throwable class that was loaded.");
  }

  @Test
  void recordsTheEndsOfCallsThatBeganWhileSuspended() {
    String options =
        "none,maximal=mt,suspend,trigger={throw{IllegalStateException,resume},method{Till.close,suspend}},methods=Till.*()";
    Traced traced = Traced.run(Jdk.current(), directory, options, Till.class);

    assertThat(traced.mainEvents())
        .containsExactly(
            "Till.check threw IllegalStateException(\"no refund of 7\")",
            "Till.refund threw IllegalStateException(\"no refund of 7\")",
            "Till.close(\"\")");
  }

  @Test
  void switchesOnTracepointsAndGroups() {
    String options =
        "maximal=mt,suspend,stackdepth=2,trigger={tpnid{mt.25,resume},group{throw,jstacktrace,0,1},tpnid{mt.22,suspend}},";
    Traced traced = Traced.run(Jdk.current(), directory, options + Traced.TILL, Till.class);

    assertThat(traced.mainEvents().stream().map(text -> text.replaceAll(":\\d+|\\(\".*", "")))
        .containsExactly(
            "Till.check threw IllegalStateException",
            "jstacktrace:",
            "[1] Till.check (Till.java)",
            "[2] Till.refund (Till.java)",
            "Till.refund threw IllegalStateException");
  }

  @Test
  void stopsAThreadAfterItsCountAndPrintsFlatLines() {
    String options =
        "none,print=mt,suspendcount=2,methods=Till.scan,trigger=method{Till.price,,suspendthis},what,help";
    Traced traced = Traced.run(Jdk.current(), directory, options, Till.class);

    List<String> lines = Traced.plain(traced.result().err()).lines().toList();
    assertThat(lines)
        .contains("  -Xtrace:suspendcount=2")
        .anyMatch(line -> line.matches("io.0 +3 +>open %s \\{file,open}"));
    assertThat(
            lines.stream()
                .filter(line -> line.matches("[\\d:.]{12}[ *]0x.*"))
                .map(line -> line.replaceAll(".* mt|\\(.*", "")))
        .containsExactly(
            ".0        > Till.scan",
            ".3        > Till.price",
            ".9        < Till.price",
            ".6        < Till.scan",
            ".0        > Till.scan",
            ".3        > Till.price",
            ".9        < Till.price");
  }

  /** No core file is allowed, since a machine may send those anywhere. */
  @Test
  void goesOnAfterAskingForACoreFile() {
    ProcessBuilder java =
        Traced.java(
            Jdk.current(),
            directory,
            "trigger=method{Till.refund,coredump}",
            List.of(),
            Till.class);
    java.command().addAll(0, List.of("bash", "-c", "ulimit -c 0 && exec \"$@\"", "bash"));
    Fork.Result result = Fork.run(java);

    assertThat(result.err()).contains("/proc/sys/kernel/core_pattern").hasLineCount(1);
    assertThat(result.out()).isEqualTo("refused\n");
    assertThat(new Traced(directory, result).mainEvents())
        .containsExactly("trigger method{Till.refund,coredump} fired: sysdump");
  }

  @OnEachJdk
  void savesTheMomentsBeforeAThrowAndASlowCall(Jdk jdk) {
    String options =
        "maximal=mt,trigger={throw{IllegalStateException,snap},slow{*/Till.close,500ms,snap},slow{*/Till.main,1h,abort}},";
    Traced.run(jdk, directory, options + Traced.TILL, Till.class, "slow");

    List<Path> snaps = Traced.files(directory, "Snap\\.\\d{8}\\.\\d{6}\\.\\d+\\.000[12]\\.trc");
    assertThat(snaps).hasSize(2);
    assertThat(Traced.texts(Traced.thread(Traced.last(snaps.get(0)), "main").list("inside")))
        .endsWith("Till.refund((int)7) on Till@", "Till.check((int)7)");
    assertThat(Traced.lines(snaps.get(1)))
        .endsWith(
            "mt.9 <Till.close(Ljava/lang/String;)V bytecode static method",
            "trace.0 trigger slow{*/Till.close,500ms,snap} fired: snap");
  }

  @OnEachJdk
  void writesAJavadumpThatThreadsReads(Jdk jdk) throws IOException {
    Traced.run(jdk, directory, "maximal=mt,trigger=method{Jammed.stuck,javadump}", Jammed.class);

    ThreadDump dump =
        JstackReader.read(Files.readString(Traced.files(directory, "javacore.*txt").get(0)));
    Map<Long, String> names = new HashMap<>();
    dump.threads().forEach(thread -> names.put(thread.id(), thread.name()));
    assertThat(dump.waits().entrySet())
        .map(
            it ->
                names.get(it.getKey())
                    + " "
                    + it.getValue().type()
                    + " "
                    + names.get(it.getValue().holder()))
        .containsExactlyInAnyOrder("blocked MONITOR main", "parked LOCK main");
  }

  @Test
  void dumpsSleepsAndAborts() throws IOException {
    String triggers =
        "method{*.price,javadump,heapdump,0,2},method{*.primitives,sleep},method{*/Till.close,abort}";
    String options = "maximal=mt,sleeptime=150,output=till.trc,trigger={" + triggers + "}";
    ProcessBuilder java = Traced.java(Jdk.current(), directory, options, List.of(), Till.class);
    java.command().addAll(0, List.of("bash", "-c", "ulimit -c 0 && exec \"$@\"", "bash"));

    assertThat(Fork.run(java).exitCode()).isEqualTo(134);
    assertThat(Files.readString(Traced.files(directory, "javacore.*0001.txt").get(0)))
        .contains("\"main\" - Thread t@", "Till.price(Till.java");
    assertThat(Files.readAllBytes(Traced.files(directory, "heapdump.*0002.hprof").get(0)))
        .startsWith("JAVA PROFILE".getBytes(UTF_8));
    List<JsonValue> events =
        Traced.thread(Traced.last(directory.resolve("till.trc")), "main").list("events");
    assertThat(events)
        .anyMatch(
            event ->
                event.text("text").endsWith("primitives")
                    && event.text("type").equals("return")
                    && event.number("nanos") >= 150_000_000);
    assertThat(events.get(events.size() - 1).text("text")).endsWith("fired: abort");
  }

  @OnEachJdk
  void savesASnapWhenTheHeapIsFull(Jdk jdk) {
    String options = "maximal=mt,trigger=throw{OutOfMemoryError,snap,,1}," + Traced.TILL;
    assertThat(
            Fork.run(Traced.java(jdk, directory, options, List.of("-Xmx48m"), Till.class, "oom"))
                .exitCode())
        .isEqualTo(1);

    assertThat(
            Traced.texts(
                Traced.thread(Traced.last(Traced.files(directory, "Snap.*trc").get(0)), "main")
                    .list("inside")))
        .endsWith("Till.close((String)@ - \"oom\")");
    assertThat(
            Traced.texts(
                Traced.thread(Traced.last(directory.resolve(Traced.FILE)), "main").list("events")))
        .contains("Till.close threw OutOfMemoryError(\"Java heap space\")");
  }
}
