package dev.borescope.tests.attach;

import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Starts the packaged command, and the JVMs to aim it at. */
public final class Commands {
  public static final String JAR = Project.ROOT.resolve("cli/target/borescope.jar").toString();

  private Commands() {}

  /** SIGINT is restored, since a build that runs in the background inherits it ignored. */
  public static ProcessBuilder borescope(Path directory, Object... arguments) {
    List<String> command =
        new ArrayList<>(List.of("env", "--default-signal=INT", Jdk.current().tool("java")));
    command.addAll(List.of("-XX:-UsePerfData", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-jar", JAR));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    return Fork.command(directory, command);
  }

  /** Starts a process and waits until it prints "ready". */
  public static Fork ready(ProcessBuilder builder) {
    Fork fork = new Fork(builder);
    try {
      fork.awaitOutput("ready");
      return fork;
    } catch (AssertionError e) {
      fork.close();
      throw e;
    }
  }

  public static void signal(String name, long pid) {
    Fork.Result kill = Fork.run(new ProcessBuilder("/bin/sh", "-c", "kill -s " + name + " " + pid));
    if (kill.exitCode() != 0) {
      throw new AssertionError(kill.err());
    }
  }
}
