package dev.borescope.internal.cli.input;

import dev.borescope.internal.cli.output.OutputFile;
import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.codecs.trace.TrcExport;
import dev.borescope.internal.codecs.trc.Catalogue;
import dev.borescope.internal.codecs.trc.Catalogues;
import dev.borescope.internal.codecs.trc.TrcFile;
import dev.borescope.internal.formats.ProfileFiles;
import dev.borescope.internal.formats.trace.BoxHistory;
import dev.borescope.internal.formats.trace.TrcHistory;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.history.History;
import dev.borescope.internal.options.Labels;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.internal.recording.bore.BoxReader;
import dev.borescope.internal.recording.box.BlackBox;
import dev.borescope.internal.recording.fleet.BoxFile;
import dev.borescope.internal.report.text.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads traces, from recordings and from {@code .trc} files alike. */
public final class Traces {
  private Traces() {}

  /**
   * Returns null for a file without a trace.
   *
   * @param keep how many events to keep of each thread
   * @param profiles gets the traced calls as profiles of time and calls, unless it is null
   */
  public static @Nullable History read(Path file, int keep, @Nullable Profiles profiles) {
    return feed(file, new History(keep, profiles));
  }

  /** Reads only the file's header. */
  static boolean hasTrace(Path file) {
    return Files.isRegularFile(file) && (TrcFile.isTrace(file) || BoreReader.hasBox(file));
  }

  private static @Nullable History feed(Path file, History history) {
    if (TrcFile.isTrace(file)) {
      TrcHistory.feed(file, history);
      return history;
    }
    BlackBox box =
        Files.isRegularFile(file) && BoreReader.hasBox(file) ? BoxReader.read(file) : null;
    if (box == null) {
      return null;
    }
    history.nameRecording(file.toString(), Labels.among(box.names().properties()));
    BoxHistory.feed(box, file.toString(), history);
    return history;
  }

  /**
   * Adds a recording or a trace to profiles. Exact times of {@code --time} win over traced ones.
   */
  public static @Nullable History readInto(Profiles profiles, Path file, @Nullable Kind kind) {
    int timed = profiles.of(Kind.TIME).sources().size();
    if (!TrcFile.isTrace(file) && !BoxFile.isAlone(file)) {
      ProfileFiles.readInto(profiles, file, kind == null ? null : Kind.builtIn(kind.id()));
    }
    History history =
        new History(0, profiles.of(Kind.TIME).sources().size() > timed ? null : profiles);
    Timeline timeline = profiles.timeline();
    if (timeline != null) {
      history.logTo(timeline, file.toString());
    }
    return feed(file, history);
  }

  /**
   * Writes the black box of a recording as a {@code .trc} file and its catalogue. Returns its size.
   */
  public static long convert(List<Path> inputs, Path output) {
    if (inputs.size() > 1) {
      throw new BadInputException("a .trc file holds one JVM's trace; give one recording");
    }
    Path input = inputs.get(0);
    BlackBox box = TrcFile.isTrace(input) ? null : BoxReader.read(input);
    if (box == null) {
      throw new BadInputException(
          input + " is not a recording with a trace; record one with --trace");
    }
    Path companion = Catalogues.companionOf(output);
    OutputFile.check(companion);
    long bytes =
        OutputFile.write(
            output,
            out -> {
              Catalogue catalogue = TrcExport.write(box, out);
              OutputFile.write(companion, catalogue::writeTo);
            });
    box.warnings().forEach(warning -> Terminal.error(input + ": " + warning));
    if (box.overwritten() > 0) {
      Terminal.error(
          input + ": " + Text.count(box.overwritten(), "older event") + " had been overwritten.");
    }
    return bytes;
  }
}
