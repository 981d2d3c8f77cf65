package dev.borescope.internal.cli.input;

import static java.util.Map.entry;
import static java.util.function.BinaryOperator.maxBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Leaves out of a merge the JVMs that only built or started the others of their {@code run}. */
final class BuildTools {
  private static final int NAMES_SHOWN = 2;

  /** Of one run's JVMs, those of the last rank that is present are kept. */
  private enum Rank {
    LAUNCHER,
    BUILD,
    PROGRAM,
    /** Its host may have any main class. */
    BENCHMARK
  }

  private record Role(Rank rank, String title) {}

  private static final Role PROGRAM = new Role(Rank.PROGRAM, "other JVMs");
  private static final Role QUERY = new Role(Rank.LAUNCHER, "version checks");
  private static final Role MAVEN = new Role(Rank.BUILD, "Maven");
  private static final Role COMPILER = new Role(Rank.BUILD, "compilers");
  private static final Role GRADLE_CLIENT = new Role(Rank.LAUNCHER, "Gradle's client");
  private static final Role GRADLE_DAEMON = new Role(Rank.BUILD, "Gradle's daemon");

  /** By the role that a recording states, or else its main class. */
  private static final Map<String, Role> ROLES =
      Map.ofEntries(
          entry("org.codehaus.plexus.classworlds.launcher.Launcher", MAVEN),
          entry("org.apache.maven.wrapper.MavenWrapperMain", MAVEN),
          entry("org.gradle.launcher.GradleMain", GRADLE_CLIENT),
          entry("org.gradle.wrapper.GradleWrapperMain", GRADLE_CLIENT),
          entry("org.gradle.launcher.daemon.bootstrap.GradleDaemon", GRADLE_DAEMON),
          entry(Bore.GRADLE_WORKER, new Role(Rank.BUILD, "Gradle's workers")),
          entry(Bore.VERSION_CHECK, QUERY),
          entry("JavaProbe", QUERY),
          entry("org.openjdk.jmh.runner.PrintPropertiesMain", QUERY),
          entry("org.apache.tools.ant.launch.Launcher", new Role(Rank.BUILD, "Ant")),
          entry("xsbt.boot.Boot", new Role(Rank.BUILD, "sbt")),
          entry("jdk.compiler/com.sun.tools.javac.Main", COMPILER),
          entry("org.jetbrains.kotlin.daemon.KotlinCompileDaemon", COMPILER),
          entry(Bore.JMH_HOST, new Role(Rank.BUILD, "JMH's host")),
          entry(Bore.JMH_FORK, new Role(Rank.BENCHMARK, "benchmarks")));

  private record Jvm(Path file, String run, Role role) {}

  private BuildTools() {}

  /** Returns the files to report on, in order, and says on standard error what it left out. */
  static List<Path> leaveOut(List<Path> files) {
    List<Jvm> jvms = files.stream().map(BuildTools::describe).toList();
    Map<String, Rank> lastRanks =
        jvms.stream()
            .collect(
                toMap(Jvm::run, jvm -> jvm.role().rank(), maxBy(Comparator.<Rank>naturalOrder())));
    List<Jvm> kept = new ArrayList<>();
    Map<Role, List<Path>> leftOut = new LinkedHashMap<>();
    for (Jvm jvm : jvms) {
      if (isOutranked(jvm, lastRanks.getOrDefault(jvm.run(), Rank.LAUNCHER))) {
        leftOut.computeIfAbsent(jvm.role(), absent -> new ArrayList<>()).add(jvm.file());
      } else {
        kept.add(jvm);
      }
    }
    if (!leftOut.isEmpty()) {
      Terminal.error(
          leftOut.entrySet().stream()
              .map(it -> it.getKey().title() + " (" + namesOf(it.getValue()) + ")")
              .collect(joining(", ", "left out ", "; to see one, report on its file alone")));
    }
    if (jvms.stream().anyMatch(BuildTools::isRunningDaemon)) {
      Terminal.error("Gradle's daemon records until it ends; 'gradle --stop' ends it");
    }
    if (kept.stream().anyMatch(jvm -> jvm.role().equals(GRADLE_CLIENT))) {
      Terminal.error("this is only Gradle's client; to record the build, give gradle --no-daemon");
    }
    return kept.stream().map(Jvm::file).toList();
  }

  private static boolean isOutranked(Jvm jvm, Rank lastOfItsRun) {
    // Without a run, nothing says that a program is some benchmark's host.
    return !(jvm.run().isEmpty() && jvm.role().equals(PROGRAM))
        && lastOfItsRun.compareTo(jvm.role().rank()) > 0;
  }

  private static boolean isRunningDaemon(Jvm jvm) {
    if (!jvm.role().equals(GRADLE_DAEMON) || BoreReader.seemsClosed(jvm.file())) {
      return false;
    }
    String pid = BoreReader.properties(jvm.file()).getOrDefault(Bore.PID, "");
    return pid.matches("\\d+") && Files.exists(Path.of("/proc", pid));
  }

  private static Jvm describe(Path file) {
    if (!Files.isRegularFile(file) || !BoreReader.isRecording(file)) {
      return new Jvm(file, "", PROGRAM);
    }
    Map<String, String> properties = BoreReader.properties(file);
    return new Jvm(file, properties.getOrDefault(Bore.RUN, ""), roleOf(properties));
  }

  private static Role roleOf(Map<String, String> properties) {
    String main =
        properties.getOrDefault(Bore.MAIN_CLASS, properties.getOrDefault(Bore.PROGRAM, ""));
    return ROLES.getOrDefault(properties.getOrDefault(Bore.ROLE, main), PROGRAM);
  }

  private static String namesOf(List<Path> files) {
    return files.size() <= NAMES_SHOWN
        ? files.stream().map(Path::toString).collect(joining(", "))
        : files.get(0) + " and " + (files.size() - 1) + " more";
  }
}
