package dev.borescope.internal.cli.record;

import dev.borescope.internal.cli.convert.ConvertCommand;
import dev.borescope.internal.cli.input.Inputs;
import dev.borescope.internal.cli.output.OutputFile;
import dev.borescope.internal.cli.output.PageName;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.options.FileNames;
import dev.borescope.internal.options.Option;
import dev.borescope.internal.options.Placeholders;
import dev.borescope.internal.options.Rotation;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreReader;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The recordings of one {@code run}. The agent never overwrites: it adds its pid to a name that is
 * taken. So an earlier recording is set aside first, and an id tells this run's files from others.
 */
final class RunOutput {
  private static final String DEFAULT_STEM = "borescope-";

  private final String runId = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());

  /** It may have placeholders. */
  private final Path file;

  /** Whether the user gave one file's own name, which is the only kind that is replaced. */
  private final boolean named;

  private @Nullable Path earlier;

  /** Refuses an output that cannot be written, or whose replacement would lose something else. */
  RunOutput(@Nullable Path output, Rotation rotation) {
    long pid = ProcessHandle.current().pid();
    // A cap covers all that its names can match, which must not be other runs' default names.
    String stem = DEFAULT_STEM + (rotation.maxBytes() > 0 ? "run" + pid + "-" : "");
    file = output != null ? output : Path.of(stem + "%p.bore");
    named = !rotation.isOn() && marked(file).equals(file.toString());
    if (named) {
      checkReplaceable(file);
    } else {
      OutputFile.check(Path.of(names(file, rotation).at(pid, System.currentTimeMillis())));
    }
  }

  /**
   * Other profilers pick a format by the ending. A wrong guess here loses nothing, so it goes on.
   */
  static void warnOfForeignName(@Nullable Path output) {
    String name = String.valueOf(output);
    if (PageName.fits(name) || ConvertCommand.namesFormat(name)) {
      Terminal.error(
          name
              + " will be a recording, despite its ending; 'report -o' and 'convert' write other formats");
    }
  }

  /** Only a finished recording may give way to a new one. */
  static void checkReplaceable(Path file) {
    OutputFile.check(file);
    if (file.toFile().length() > 0 && !BoreReader.isRecording(file)) {
      throw OutputFile.refused(file, "it exists and is not a recording");
    }
    if (Inputs.isBeingRecorded(file)) {
      throw OutputFile.refused(file, "a running JVM is still recording into it");
    }
  }

  /** The path is absolute, since the command may change directory before it starts a JVM. */
  String agentText(AgentOptions options) {
    String rest = options.text(Option.OUTPUT);
    return Option.OUTPUT.inText(marked(file.toAbsolutePath()))
        + ','
        + Option.RUN.inText(runId)
        + (rest.isEmpty() ? "" : ',' + rest);
  }

  /** The names that {@code -o} stands for. */
  static FileNames names(Path output, Rotation rotation) {
    return new FileNames(marked(output), rotation.isOn());
  }

  /** Only the file's name has placeholders, since the directory must exist already. */
  private static String marked(Path output) {
    String path = output.toString();
    int name = path.lastIndexOf('/') + 1;
    return path.substring(0, name) + Placeholders.mark(path.substring(name));
  }

  /** The name is a visible one, so that it can be found if we are killed. */
  void setEarlierAside() {
    if (named && OutputFile.exists(file)) {
      try {
        earlier = Files.move(file, file.resolveSibling("borescope-earlier-" + runId + ".bore"));
      } catch (IOException e) {
        throw OutputFile.refused(file, OutputFile.reason(e));
      }
    }
  }

  /** Deletes the earlier recording if this run has replaced it, and otherwise puts it back. */
  void settleEarlier() {
    if (earlier == null) {
      return;
    }
    try {
      if (isOurs(file)) {
        Files.delete(earlier);
        return;
      }
      // On a full disk the agent can create its file but write nothing.
      if (Files.isRegularFile(file) && Files.size(file) == 0) {
        Files.delete(file);
      }
      Files.move(earlier, file);
    } catch (IOException e) {
      String where =
          OutputFile.exists(earlier) ? "is now " + earlier : "was removed by the command";
      Terminal.error("the recording that was at " + file + " " + where);
    }
  }

  /**
   * Returns this run's recordings, named as the user would, the output that was asked for first.
   */
  List<Path> find() {
    // Up to here no placeholder or suffix can have changed it.
    String stem = String.valueOf(file.getFileName()).split("[.%]", 2)[0];
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> siblings = Files.newDirectoryStream(OutputFile.directoryOf(file))) {
      for (Path sibling : siblings) {
        if (String.valueOf(sibling.getFileName()).startsWith(stem) && isOurs(sibling)) {
          found.add(file.resolveSibling(sibling.getFileName()));
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      throw new BadInputException(
          "cannot list " + OutputFile.directoryOf(file) + "; record into a directory that lasts");
    }
    found.sort(Comparator.comparing((Path path) -> !path.equals(file)).thenComparing(path -> path));
    return found;
  }

  private boolean isOurs(Path candidate) {
    try {
      return Files.isRegularFile(candidate)
          && runId.equals(BoreReader.properties(candidate).get(Bore.RUN));
    } catch (BadInputException e) {
      return false;
    }
  }
}
