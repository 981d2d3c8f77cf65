package dev.borescope.tests.hazards;

import dev.borescope.tests.attach.Commands;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * One JVM that ends at a bad moment. It must not hang or crash, and each file must open. Its number
 * decides all but the machine's timing, and 24 in a row have every ending in every phase.
 *
 * <p>Usage: ShortRun FIRST COUNT, which takes turns among the JDKs under test
 */
public record ShortRun(Jdk jdk, Phase phase, Ending ending, long delayNanos) {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final String TRACE = "blackbox=256k,maximal=mt,methods=Books.*()";
  private static final String RECORDERS = "cpu,wall,alloc,locks,interval=1ms,time=Books.*";

  /** What the agent is doing. */
  enum Phase {
    START,
    DUMP,
    ATTACH,
    EXIT,
    HPROF_DUMP,
    DETACH
  }

  enum Ending {
    KILL,
    HALT,
    TERM,
    EXIT
  }

  public static void main(String[] args) throws IOException {
    if (args.length != 2 || !(args[0] + " " + args[1]).matches("\\d{1,9} \\d{1,9}")) {
      System.err.println("usage: tests/hazards/endings FIRST COUNT");
      System.exit(2);
    }
    int first = Integer.parseInt(args[0]);
    int count = Integer.parseInt(args[1]);
    int failures = 0;
    for (int number = first; number < first + count; number++) {
      Path directory = Files.createTempDirectory("ending");
      try {
        numbered(number).check(directory);
        Evidence.discard(directory);
      } catch (AssertionError | RuntimeException e) {
        System.out.printf("%d FAILED, %s, see %s: %s%n", number, numbered(number), directory, e);
        failures++;
      }
    }
    System.out.printf("%d runs from %d, %d failed%n", count, first, failures);
    System.exit(failures == 0 ? 0 : 1);
  }

  static ShortRun numbered(int number) {
    int phases = Phase.values().length;
    int endings = Ending.values().length;
    List<Jdk> jdks = Jdk.all();
    SplittableRandom random = new SplittableRandom(number);
    // From 0.5 ms to 500 ms, evenly by magnitude, since the steps of a phase differ as much.
    long delay = (long) (500_000 * Math.pow(1_000, random.nextDouble()));
    return new ShortRun(
        jdks.get(random.nextInt(jdks.size())),
        Phase.values()[number % phases],
        Ending.values()[(number / phases + number % phases) % endings],
        delay);
  }

  void check(Path directory) throws IOException {
    List<String> options = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "-Xmx64m"));
    options.add("-XX:-UsePerfData");
    options.add(agent(directory));
    try (Fork jvm = new Fork(Fork.java(jdk, directory, options, Mortal.class))) {
      switch (phase) {
        case START -> await(() -> Files.exists(directory.resolve("run.bore")));
        case DUMP -> await(() -> !Evidence.files(directory, ".0001.trc").isEmpty());
        case EXIT, HPROF_DUMP -> {
          jvm.awaitOutput("ready");
          order(jvm, 'e');
        }
        case ATTACH, DETACH -> jvm.awaitOutput("ready");
      }
      if (phase == Phase.ATTACH || phase == Phase.DETACH) {
        endWhileAttached(jvm, directory);
      } else {
        end(jvm);
      }
      // A killed JVM cannot remove its socket.
      for (Path socket : Evidence.files(Path.of("/tmp"), "")) {
        if (socket.toString().startsWith("/tmp/.borescope_pid" + jvm.process().pid() + "_")) {
          Files.deleteIfExists(socket);
        }
      }
    }
    for (String ending : List.of(".bore", ".trc", "run.hprof")) {
      Evidence.files(directory, ending).forEach(Evidence::open);
    }
  }

  private String agent(Path directory) throws IOException {
    String traced = RECORDERS + ",output=run.bore,trace=" + TRACE;
    return switch (phase) {
      case START, EXIT -> Project.agent(traced + ",output=run.trc");
      case DUMP -> Project.agent(traced + ",trigger=method{Books.audit,snap}");
      case ATTACH, DETACH -> Project.agent("dormant");
      case HPROF_DUMP ->
          "-agentpath:"
              + Files.copy(Project.LIBRARY, directory.resolve("libhprof.so"))
              + "=heap=all,cpu=samples,format=b,verbose=n,file=run.hprof";
    };
  }

  private void endWhileAttached(Fork jvm, Path directory) {
    long pid = jvm.process().pid();
    String flags = "--cpu --wall --alloc --locks --time Books.* -o run.bore --trace " + TRACE;
    Object[] arguments = ("attach " + pid + " " + flags).split(" ", -1);
    try (Fork command = new Fork(Commands.borescope(directory, arguments))) {
      if (phase == Phase.ATTACH) {
        await(() -> hasThread(pid, "borescope call"));
      } else {
        command.awaitOutput("until Ctrl-C");
        command.process().toHandle().destroy();
      }
      end(jvm);
      Fork.Result result = command.await(PATIENCE);
      boolean saved = Files.exists(directory.resolve("run.bore"));
      boolean explained = result.exitCode() == 1 && result.err().contains("borescope: ");
      if (result.err().matches("(?s).*(Exception|\tat ).*")
          || !(saved || (explained && phase == Phase.ATTACH))) {
        throw new AssertionError("the command failed: " + result);
      }
    }
  }

  private void end(Fork jvm) {
    LockSupport.parkNanos(delayNanos);
    // Through the handle, since the process itself would close the JVM's input too.
    ProcessHandle handle = jvm.process().toHandle();
    int expected =
        switch (ending) {
          case KILL -> {
            handle.destroyForcibly();
            yield 137;
          }
          case TERM -> {
            handle.destroy();
            yield 143;
          }
          case HALT -> {
            order(jvm, 'h');
            yield Mortal.HALTED;
          }
          case EXIT -> {
            order(jvm, 'e');
            yield Mortal.EXITED;
          }
        };
    Fork.Result result = jvm.await(PATIENCE);
    boolean wasExiting = phase == Phase.EXIT || phase == Phase.HPROF_DUMP;
    if ((result.exitCode() != expected && !(wasExiting && result.exitCode() == Mortal.EXITED))
        || !result.out().matches("(ready\n?)?")
        || !result.err().lines().allMatch(line -> line.matches("borescope: wrote .*\\.trc"))) {
      throw new AssertionError("the JVM was disturbed: " + result);
    }
  }

  private static void order(Fork jvm, char order) {
    try {
      jvm.process().getOutputStream().write(order);
      jvm.process().getOutputStream().flush();
    } catch (IOException e) {
      // It has ended already, and its exit code will be judged.
    }
  }

  private static boolean hasThread(long pid, String name) {
    try (Stream<Path> tasks = Files.list(Path.of("/proc/" + pid + "/task"))) {
      for (Path task : tasks.toList()) {
        if (Files.readString(task.resolve("comm")).strip().equals(name)) {
          return true;
        }
      }
      return false;
    } catch (IOException | UncheckedIOException threadEnded) {
      return false;
    }
  }

  private static void await(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new AssertionError("the phase never began");
      }
      LockSupport.parkNanos(4_000_000);
    }
  }
}
