package dev.borescope.benchmarks.cpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.borescope.benchmarks.Turns;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import dev.borescope.tests.harness.Project;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.h2.tools.Server;

/** A program under each profiler, all running at once. A line of input gives one its turn. */
final class ProgramTurns implements Turns.Contender {
  private static final int WARM_UP_TURNS = 30;

  private final Process process;
  private final BufferedReader counts;

  private ProgramTurns(Jdk jdk, List<String> options, Path directory, List<String> program)
      throws IOException {
    List<String> command =
        new ArrayList<>(List.of(jdk.tool("java"), "-Xms512m", "-Xmx512m", "-cp"));
    command.add(Project.locationOf(DatabaseServer.class) + ":" + Project.locationOf(Server.class));
    command.addAll(options);
    command.addAll(program);
    process =
        Fork.command(directory, command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    counts = process.inputReader(UTF_8);
  }

  static void database(Jdk jdk, int rounds) throws Exception {
    Map<String, List<String>> options = new LinkedHashMap<>();
    for (Profiler profiler : Profiler.values()) {
      options.put(profiler.toString(), profiler.options());
    }
    compare("H2", jdk, options, List.of(DatabaseServer.class.getName()), WARM_UP_TURNS, rounds);
  }

  /** Takes the argument of {@link Storms}. */
  static void storm(String kind, Jdk jdk, int rounds) throws Exception {
    boolean isMalloc = kind.equals("malloc");
    Map<String, List<String>> options = new LinkedHashMap<>();
    for (Profiler profiler :
        List.of(
            Profiler.NONE, Profiler.BORESCOPE, isMalloc ? Profiler.ASYNC_PROFILER : Profiler.JFR)) {
      options.put(
          profiler.toString(),
          profiler.options(isMalloc ? "native" : "exceptions", "nativemem=2m,file=malloc.jfr"));
    }
    compare(kind, jdk, options, List.of(Storms.class.getName(), kind), WARM_UP_TURNS / 6, rounds);
  }

  private static void compare(
      String title,
      Jdk jdk,
      Map<String, List<String>> options,
      List<String> program,
      int warmUpTurns,
      int rounds)
      throws Exception {
    Path directory = Files.createDirectories(Project.ROOT.resolve("benchmarks/target/turns"));
    Files.deleteIfExists(directory.resolve("out.bore"));
    Map<String, ProgramTurns> all = new LinkedHashMap<>();
    try {
      for (Map.Entry<String, List<String>> profiler : options.entrySet()) {
        all.put(profiler.getKey(), new ProgramTurns(jdk, profiler.getValue(), directory, program));
      }
      all.put(Profiler.NONE + ", again", new ProgramTurns(jdk, List.of(), directory, program));
      Turns.compare(title + " on " + jdk, new LinkedHashMap<>(all), warmUpTurns, rounds);
    } finally {
      all.values().forEach(it -> it.process.destroyForcibly());
    }
  }

  @Override
  public long pid() {
    return process.pid();
  }

  @Override
  public long takeTurn() throws IOException {
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
    String line;
    do {
      line = requireNonNull(counts.readLine(), "the program has ended");
    } while (!line.matches("\\d+"));
    return Long.parseLong(line);
  }
}
