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

/** A {@link DatabaseServer} under each profiler, all running at once and taking turns. */
final class DatabaseTurns implements Turns.Contender {
  private static final int WARM_UP_TURNS = 30;

  private final Process process;
  private final BufferedReader counts;

  private DatabaseTurns(Jdk jdk, List<String> options, Path directory) throws IOException {
    List<String> command =
        new ArrayList<>(List.of(jdk.tool("java"), "-Xms512m", "-Xmx512m", "-cp"));
    command.add(Project.locationOf(DatabaseServer.class) + ":" + Project.locationOf(Server.class));
    command.addAll(options);
    command.add(DatabaseServer.class.getName());
    process =
        Fork.command(directory, command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    counts = process.inputReader(UTF_8);
  }

  static void compare(Jdk jdk, int rounds) throws Exception {
    Path directory = Files.createDirectories(Project.ROOT.resolve("benchmarks/target/database"));
    Files.deleteIfExists(directory.resolve("out.bore"));
    Map<String, DatabaseTurns> all = new LinkedHashMap<>();
    try {
      for (Profiler profiler : Profiler.values()) {
        all.put(profiler.toString(), new DatabaseTurns(jdk, profiler.options(), directory));
      }
      all.put(Profiler.NONE + ", again", new DatabaseTurns(jdk, List.of(), directory));
      Turns.compare("H2 on " + jdk, new LinkedHashMap<>(all), WARM_UP_TURNS, rounds);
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
      line = requireNonNull(counts.readLine(), "the server has ended");
    } while (!line.matches("\\d+"));
    return Long.parseLong(line);
  }
}
