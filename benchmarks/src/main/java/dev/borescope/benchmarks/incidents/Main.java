package dev.borescope.benchmarks.incidents;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/**
 * Scores the first finding of {@code borescope diagnose}, and the first result of JDK Mission
 * Control's rules, on the programs in {@code tests/incidents}. {@link Options} has the usage.
 */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) throws Exception {
    Options options = Options.of(arguments);
    List<Program> programs = Program.all().stream().filter(options::chooses).toList();
    if (programs.isEmpty()) {
      Options.refuse("no program matches " + options.patterns);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(Main::killChildren));
    Path directory =
        options.directory == null
            ? Files.createTempDirectory("incidents")
            : Files.createDirectories(options.directory);
    try {
      List<String> totals = new ArrayList<>();
      for (Tool tool : options.tools()) {
        totals.add(score(tool, programs, directory, options));
      }
      totals.forEach(System.out::println);
    } finally {
      if (options.directory == null) {
        PathUtils.deleteDirectory(directory);
      }
    }
  }

  /** Prints a row for each program as it ends, and returns the totals. */
  private static String score(Tool tool, List<Program> programs, Path directory, Options options)
      throws IOException {
    Scores scores = new Scores(tool.name());
    for (Program program : programs) {
      Path recording = directory.resolve(program.name() + tool.extension());
      // A run that failed must count against the tool when it is scored again, too.
      Path failure = Path.of(recording + ".failed");
      if (!options.rescore) {
        Files.deleteIfExists(recording);
        Files.deleteIfExists(failure);
        try {
          Trial.record(program, tool, recording, options.newest);
        } catch (Trial.Unsupported e) {
          scores.skip(program, String.valueOf(e.getMessage()));
          continue;
        } catch (Exception | AssertionError e) {
          Files.writeString(failure, e.toString());
        }
      }
      if (Files.exists(failure)) {
        scores.add(program, Verdict.failed(Files.readString(failure)));
      } else if (Files.exists(recording)) {
        scores.add(program, judge(tool, program, recording));
      } else {
        scores.skip(program, "there is no " + recording.getFileName());
      }
    }
    System.out.println();
    return scores.totals();
  }

  private static Verdict judge(Tool tool, Program program, Path recording) {
    try {
      return tool.judge(program, recording);
    } catch (Exception | AssertionError e) {
      return Verdict.failed(e.toString());
    }
  }

  private static void killChildren() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
  }
}
