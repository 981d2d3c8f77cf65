package dev.borescope.benchmarks.jvmti;

import dev.borescope.benchmarks.Processes;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Measures the JVMTI API beside the same few lines in C, on each JDK, and prints a Markdown table.
 */
public final class Main {
  private static final Path WORK = Project.ROOT.resolve("benchmarks/target");

  /** The application of the measured JVM, where {@link Contest} does the work. */
  public static final class Idle {
    private Idle() {}

    public static void main(String[] arguments) {}
  }

  private Main() {}

  public static void main(String[] arguments) throws IOException {
    Path include = Jdk.current().home().resolve("include");
    String source = Project.ROOT.resolve("benchmarks/src/main/c/jvmti_peer.c").toString();
    Path peer = WORK.resolve("libjvmti_peer.so");
    Processes.runQuietly(
        Fork.command(
            WORK,
            List.of(
                "cc",
                "-O2",
                "-shared",
                "-fPIC",
                "-I" + include,
                "-I" + include + "/linux",
                "-o",
                peer.toString(),
                source)));
    Files.writeString(
        WORK.resolve("contest.mf"),
        "Borescope-Agent: "
            + Contest.class.getName()
            + "\nBorescope-Capabilities: GENERATE_BREAKPOINT_EVENTS GENERATE_METHOD_ENTRY_EVENTS\n");
    Processes.runQuietly(
        Fork.command(
            WORK,
            List.of(
                Jdk.current().tool("jar"),
                "cfm",
                "contest.jar",
                "contest.mf",
                "-C",
                "classes",
                ".")));

    System.out.println(
        "| Measure | JDK | C | Java API | Added | Ratio |\n|---|---|---|---|---|---|");
    List<String> options =
        List.of(
            "-Xms1g",
            "-Xmx1g",
            "-XX:+AlwaysPreTouch",
            "--enable-native-access=ALL-UNNAMED",
            Project.agent("agent=contest.jar=" + peer));
    for (Jdk jdk : Jdk.all()) {
      System.out.print(Processes.runQuietly(Fork.java(jdk, WORK, options, Idle.class)).out());
    }
  }
}
