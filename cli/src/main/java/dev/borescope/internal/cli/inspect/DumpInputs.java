package dev.borescope.internal.cli.inspect;

import dev.borescope.internal.cli.input.Inputs;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.formats.FileGuess;
import dev.borescope.internal.formats.jstack.DumpFiles;
import dev.borescope.internal.formats.text.TextFiles;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.threads.SavedDump;
import dev.borescope.internal.recording.InputFiles;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Opens the files that {@code threads} reads. */
final class DumpInputs {
  static final String STANDARD_INPUT = "-";

  private DumpInputs() {}

  /** A file with no dump is an error only if no other has one, as in a set of rotated logs. */
  static List<SavedDump> read(List<String> names) {
    DumpFiles dumps = new DumpFiles();
    List<BadInputException> refusals = new ArrayList<>();
    Set<Object> seen = new HashSet<>();
    for (String word : names) {
      Path file = Path.of(word);
      if (!seen.add(Inputs.identity(file))) {
        continue;
      }
      boolean isPiped = word.equals(STANDARD_INPUT);
      String name = isPiped ? "standard input" : word;
      try (BufferedInputStream in =
          isPiped ? InputFiles.unpacked(System.in) : InputFiles.open(file)) {
        byte[] start = InputFiles.peek(in, FileGuess.START_LENGTH);
        if (TextFiles.isBinary(start) || !dumps.read(name, TextFiles.reader(in))) {
          refusals.add(
              FileGuess.refusal(
                  name, start, "a thread dump", "give what jstack or jcmd prints, or a javacore"));
        }
      } catch (IOException e) {
        throw InputFiles.unreadable(file, e);
      }
    }
    if (dumps.found().isEmpty()) {
      throw refusals.get(0);
    }
    refusals.forEach(refusal -> Terminal.error("left out: " + refusal.getMessage()));
    return dumps.found();
  }
}
