package dev.borescope.tests.attach;

import static dev.borescope.tests.requests.Service.get;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.OnEachJdk;
import dev.borescope.tests.Tmux;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import dev.borescope.tests.harness.Samples;
import dev.borescope.tests.top.Office;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code top}, for scripts and in a real terminal. */
class TopTest extends AttachTestBase {
  private static final String START = "[THREADS: ";
  private static final Jdk NEWEST = Jdk.all().get(Jdk.all().size() - 1);

  @OnEachJdk
  void givesScriptsEachThreadsStateAndTheHotMethod(Jdk jdk) throws IOException {
    try (Fork jvm = office(jdk, 1000, 500)) {
      Fork.Result result = borescope("top", jvm.process().pid(), "--json");
      assertThat(result.out()).as(result.err()).hasLineCount(1);
      JsonValue top = JsonValue.parse(result.out());
      assertThat(List.of("auditor", "cashier", "keeper", "porter", "clerk-1000", Office.ODD_NAME))
          .map(name -> named(top, "threads", name).text("state"))
          .containsExactly("blocked", "blocked", "sleeping", "native", "waiting", "waiting");
      assertThat(named(top, "threads", "worker").text("busyIn")).endsWith("Office.calculate");
      assertThat(named(top, "threads", "worker").text("cpuPercent")).isNotEqualTo("0.0");
      assertThat(named(top, "threads", "clerk-1").text("cpuPercent")).isEqualTo("0.0");
      assertThat(named(top, "threads", "VM Thread").fields()).doesNotContainKey("id");
      assertThat(top.list("threads")).noneMatch(it -> it.text("name").startsWith("borescope"));
      assertThat(named(top, "pools", "clerk").number("waiting")).isEqualTo(1000);
      assertThat(top.get("virtualThreads").number("waiting"))
          .isEqualTo(jdk.feature() >= 21 ? 500 : 0);
      assertThat(named(top, "methods", Office.class.getName() + ".calculate").text("selfPercent"))
          .isNotEqualTo("0.0");
      assertThat(top.get("memory").number("heapLimitBytes")).isEqualTo(128 << 20);
      assertThat(top.get("memory").number("residentBytes")).isPositive();
      assertThat(top.fields()).doesNotContainKey("endpoints");
      assertThat(timesMountsWereSwitchedOn()).isZero();
      assertLeftAsItWas(jvm);
    }
  }

  @Test
  void sortsFiltersPausesAndOpensStacksAtAnySize() throws IOException {
    try (Fork jvm = office(NEWEST, 2000, 30);
        Tmux terminal = new Tmux(directory, 100, 40)) {
      start(terminal, jvm).await("2 blocked", "2,000  clerk", "Office.calculate");
      terminal
          .press("s", "s")
          .await(screen -> screen.matches("(?s).*by STATE[^\n]*\n[^\n]*\n[^\n]* blocked .*"));
      terminal
          .press("t", "/", "ODD", "Enter")
          .await("odd\\u001b]2;taken\\u0007\\u001b[2J\\u000a\u6ce8\u6587");
      assertThat(terminal.state("#{pane_title}")).doesNotContain("taken");

      terminal.press("/", "auditor", "Enter", "Enter").await("held by \"keeper\"", "Office.audit(");
      terminal.press("Enter").await("holding the monitor of java.lang.Object", "Office.keep(");
      terminal.press("p", "/", "clerk", "Enter", "Enter").await("[THREADS of clerk: 2,000]");
      terminal.press("s", "s", "s", "s", "End").await("by THREAD", "clerk-1999", "clerk-2000");
      if (NEWEST.feature() >= 21) {
        terminal.press("v", "Enter").await("virtual \"visitor-", "Office.rest(");
        assertThat(timesMountsWereSwitchedOn()).isZero();
      }
      terminal.press("m", "/", "calculate", "Enter", "Enter").await("most sampled", "Office.work(");

      terminal.press("g", "Space").await("Paused");
      jvm.process().getOutputStream().write('\n');
      jvm.process().getOutputStream().flush();
      terminal.press("Space").await("Full collection", "System.gc()");

      // Keys are answered while the JVM is not.
      Commands.signal("STOP", jvm.process().pid());
      terminal.press("?").await("No answer for", "sort by the next column");
      Commands.signal("CONT", jvm.process().pid());
      terminal.press("t", "/", "keeper", "Enter").await(screen -> !screen.contains("No answer"));
      terminal.resize(40, 4);
      terminal.await(screen -> screen.matches("  CPU% +STATE +THREAD\n.*sleeping +keeper\n\n.*\n"));
      terminal.resize(2, 1);
      terminal.press("j", "Tab", "?", "t");
      terminal.resize(120, 50);
      terminal.await(screen -> screen.contains("BUSY IN") && screen.endsWith("Space pause\n"));
      assertRestored(terminal.press("q"), "restored 0");
      assertLeftAsItWas(jvm);
    }
  }

  @Test
  void theTerminalAndTheJvmAreRestoredHoweverItEnds() throws IOException {
    try (Fork jvm = office(Jdk.current(), 0, 0);
        Tmux terminal = new Tmux(directory, 80, 24)) {
      start(terminal, jvm);
      assertThat(terminal.state("#{alternate_on} #{cursor_flag}")).isEqualTo("1 0");
      assertRestored(terminal.press("C-c"), "restored 130");
      for (String ending : List.of("TERM 143", "HUP 129")) {
        start(terminal, jvm);
        Commands.signal(ending.split(" ", 2)[0], pidOfTop());
        assertRestored(terminal, "restored " + ending.split(" ", 2)[1]);
      }
      awaitIdleAgent(jvm.process().pid());
      assertRefused(borescope("top", jvm.process().pid()), "needs a terminal", "--once");

      start(terminal, jvm);
      jvm.process().destroyForcibly();
      assertRestored(terminal, "restored 1\n");
      terminal.await("borescope: JVM " + jvm.process().pid() + " has ended");
    }
  }

  /** The recording comes second and outlives a top that is killed; then the other way round. */
  @Test
  void aRecordingBesideItIsAsItWouldBeAlone() throws IOException {
    try (Fork jvm = office(NEWEST, 0, 0, Project.agent("dormant"));
        Tmux terminal = new Tmux(directory, 100, 30)) {
      start(terminal, jvm).await("Office.calculate");
      try (Fork recording = openRecording(jvm.process().pid())) {
        int port = Integer.parseInt(jvm.output().lines().findFirst().orElseThrow());
        terminal.press("e");
        if (terminal.await(screen -> screen.matches("(?s).*(No request|y/n).*")).contains("y/n")) {
          terminal.press("y").await("No request");
        }
        try (Socket stuck = new Socket(InetAddress.getLoopbackAddress(), port)) {
          stuck
              .getOutputStream()
              .write("GET /stuck HTTP/1.1\r\nHost: a\r\n\r\n".getBytes(StandardCharsets.UTF_8));
          terminal.await(
              screen -> {
                get(port, "/broken", "");
                return screen.matches("(?s).* 1 +[\\d.]+  GET /stuck.*")
                    && screen.matches("(?s).*\n +(?!0\\.0)([\\d.]+) +\\1 [^\n]* GET /broken.*");
              });
        }
        assertThat(timesMountsWereSwitchedOn() > 0).isEqualTo(NEWEST.feature() >= 21);
        Commands.signal("KILL", pidOfTop());
        terminal.await("ready>");
        terminal.press("C-j", "reset", "C-j").await(screen -> !screen.contains("ENDPOINT"));
        start(terminal, jvm);
        Commands.signal("INT", recording.process().pid());
        assertThat(recording.await().err()).doesNotContain("borescope:");
      }
      terminal.press("m").await("Office.calculate");
      assertRestored(terminal.press("q"), "restored 0");
      assertLeftAsItWas(jvm);
    }
    Samples cpu = Samples.read(directory.resolve("open.bore"));
    assertThat(cpu.source().complete()).isTrue();
    assertThat(cpu.source().intervalNanos()).isEqualTo(10_000_000);
    assertThat(cpu.source().warnings()).noneMatch(it -> it.contains("virtual threads"));
    assertThat(cpu.onThread("worker").percent(row -> row.has("Office.calculate")))
        .isGreaterThan(50);
    assertThat(borescope("report", "open.bore", "--json").out()).doesNotContain("/broken");
  }

  @Test
  void printsOnceBesideTheRecordingThatTheJvmStartedWith() throws IOException {
    try (Fork jvm = office(NEWEST, 3, 0, Project.agent("cpu,interval=50ms,output=own.bore"))) {
      long before = timesMountsWereSwitchedOn();
      assertThat(borescope("top", jvm.process().pid(), "--once").out())
          .contains("2 blocked", "Office.calculate", "Heap ", " resident")
          .doesNotContain("\u001b");
      assertThat(timesMountsWereSwitchedOn()).isEqualTo(before);
      assertEndsQuietly(jvm);
    }
    Samples cpu = Samples.read(directory.resolve("own.bore"));
    assertThat(cpu.source().complete()).isTrue();
    assertThat(cpu.value()).isPositive().isEqualTo(cpu.count() * 50_000_000);
    assertThat(cpu.source().warnings()).isEmpty();
  }

  private Fork office(Jdk jdk, int clerks, int virtual, String... options) {
    List<String> all =
        new ArrayList<>(List.of("-Xmx128m", "-XX:+UseG1GC", "-Xlog:safepoint:safepoints.log"));
    all.addAll(List.of(options));
    return Commands.ready(Fork.java(jdk, directory, all, Office.class, "" + clerks, "" + virtual));
  }

  /** In a shell that, unlike the interactive one, does not mend the terminal after a signal. */
  private Tmux start(Tmux terminal, Fork jvm) throws IOException {
    String command =
        Commands.borescope(directory, "top", jvm.process().pid()).command().stream()
            .map(word -> "'" + word + "'")
            .collect(joining(" "));
    Files.writeString(
        directory.resolve("top"), "echo $$ >pid; exec env --default-signal=HUP " + command);
    Files.writeString(
        directory.resolve("check"),
        "clear; trap : INT; a=$(stty -g); sh top; s=$?; test $a = $(stty -g) && echo \"restored $s\"");
    terminal.press("sh check", "Enter").await(START);
    return terminal;
  }

  /** A new JVMTI environment switches on the reports that slow virtual threads, at a safepoint. */
  private long timesMountsWereSwitchedOn() throws IOException {
    return Files.readAllLines(directory.resolve("safepoints.log")).stream()
        .filter(line -> line.contains("SetNotifyJvmtiEventsMode"))
        .count();
  }

  private long pidOfTop() {
    return Long.parseLong(read(directory.resolve("pid")).strip());
  }

  private static JsonValue named(JsonValue top, String list, String name) {
    return top.list(list).stream()
        .filter(it -> it.text("name").equals(name))
        .findAny()
        .orElseThrow();
  }

  private static void assertRestored(Tmux terminal, String expected) {
    assertThat(terminal.await(expected)).doesNotContain("Exception", START);
    assertThat(terminal.state("#{alternate_on} #{cursor_flag}")).isEqualTo("0 1");
  }

  private static void assertLeftAsItWas(Fork jvm) throws IOException {
    awaitIdleAgent(jvm.process().pid());
    assertEndsQuietly(jvm);
  }

  private static void assertEndsQuietly(Fork jvm) throws IOException {
    jvm.process().getOutputStream().close();
    Fork.Result result = jvm.await();
    assertThat(result.out()).matches("\\d+\nready\n");
    assertThat(result.err().lines().filter(line -> !line.startsWith("WARNING: "))).isEmpty();
    assertThat(result.exitCode()).isZero();
  }
}
