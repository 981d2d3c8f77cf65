package dev.borescope.benchmarks.incidents;

import static java.util.Objects.requireNonNull;

import com.acme.incidents.Scenario;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One run of a program under a tool, with fresh peers, a fresh database and its load. */
final class Trial {
  private static final Duration WARM_UP = Duration.ofSeconds(3);

  /** It ends a program that the scorer could not. */
  private static final Duration LONGEST_LIFE = Duration.ofMinutes(3);

  private static final Pattern PORT =
      Pattern.compile("^program ready on (\\d+)$", Pattern.MULTILINE);

  /** This machine cannot run the program. */
  static final class Unsupported extends Exception {
    Unsupported(String reason) {
      super(reason);
    }
  }

  private Trial() {}

  /** The program's output, and what its clients saw, go to a log beside the recording. */
  static void record(Program program, Tool tool, Path recording, boolean newest) throws Exception {
    Scenario scenario = program.scenario();
    Jdk jdk = jdk(scenario, newest);
    try (CpuQuota quota = CpuQuota.of(scenario.cpuPercent());
        Backends backends = new Backends(scenario.partnerMillis())) {
      List<String> java = java(jdk, program, backends);
      List<String> command =
          quota.around(scenario.launched() ? tool.around(java, recording) : java);
      try (Clients clients = new Clients();
          Fork fork = new Fork(Fork.command(requireNonNull(recording.getParent()), command))) {
        try {
          fork.awaitOutput("program ready");
          Matcher port = PORT.matcher(fork.output());
          if (port.find()) {
            clients.start(Integer.parseInt(port.group(1)), scenario);
          }
          if (scenario.launched()) {
            require(fork.await().exitCode() == 0, "the command failed: " + fork.errors());
          } else {
            Thread.sleep(WARM_UP.toMillis());
            tool.attach(jdk, fork.process(), recording);
            require(fork.process().isAlive(), "the program ended: " + fork.errors());
            clients.requireNoFailure();
          }
          require(Files.exists(recording), "nothing was recorded: " + fork.errors());
        } finally {
          Files.writeString(
              Path.of(recording + ".log"),
              jdk + "\n" + fork.output() + fork.errors() + clients.summary());
        }
      }
    }
  }

  private static List<String> java(Jdk jdk, Program program, Backends backends) throws IOException {
    Duration life = program.scenario().launched() ? Tool.DURATION : LONGEST_LIFE;
    List<String> command = new ArrayList<>(List.of(jdk.tool("java"), "-Xmx256m"));
    command.addAll(List.of(program.scenario().flags()));
    command.addAll(backends.properties());
    command.add("-Dincident.seconds=" + life.toSeconds());
    command.addAll(List.of("-cp", Program.classPath(), program.main().getName()));
    return command;
  }

  private static Jdk jdk(Scenario scenario, boolean newest) throws Unsupported {
    Comparator<Jdk> age = Comparator.comparingInt(Jdk::feature);
    return Jdk.all().stream()
        .filter(jdk -> jdk.feature() >= scenario.jdk() && jdk.feature() <= scenario.lastJdk())
        .min(newest ? age.reversed() : age)
        .orElseThrow(
            () -> new Unsupported("it needs JDK " + scenario.jdk() + " in " + Jdk.LIST_VARIABLE));
  }

  private static void require(boolean condition, String reason) throws IOException {
    if (!condition) {
      throw new IOException(reason);
    }
  }
}
