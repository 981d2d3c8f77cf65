package dev.borescope.internal.formats;

import dev.borescope.internal.codecs.trc.TrcFile;
import dev.borescope.internal.formats.collapsed.CollapsedReader;
import dev.borescope.internal.formats.gclog.GcLogs;
import dev.borescope.internal.formats.hprof.HprofReader;
import dev.borescope.internal.formats.jfr.read.JfrReader;
import dev.borescope.internal.formats.pprof.PprofReader;
import dev.borescope.internal.formats.text.TextFiles;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.recording.InputFiles;
import dev.borescope.internal.recording.bore.BoreReader;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads a profile in any known format, which its content tells and not its name. */
public final class ProfileFiles {
  private ProfileFiles() {}

  /**
   * Adds a file's measurements to the profiles of their kinds, or throws {@link BadInputException}.
   */
  public static void readInto(Profiles profiles, Path file) {
    readInto(profiles, file, null);
  }

  /** The same, with the kind to take a file as if it does not say. Null means CPU. */
  public static void readInto(Profiles profiles, Path file, @Nullable Kind kind) {
    // The file is opened once, so a pipe will do.
    try (BufferedInputStream in = InputFiles.open(file)) {
      byte[] start = InputFiles.peek(in, FileGuess.START_LENGTH);
      if (start.length == 0 || BoreReader.startsLikeRecording(start)) {
        BoreReader.readInto(profiles, file.toString(), in);
      } else if (TrcFile.startsLikeTrace(start)) {
        // Only a pipe gets here, since traces have a reader of their own.
        throw new BadInputException("a trace cannot be read from a pipe; save it first");
      } else if (JfrReader.startsLikeJfr(start)) {
        JfrReader.readInto(profiles, file.toString(), in);
      } else if (HprofReader.startsLikeHprof(TextFiles.decoded(start))) {
        HprofReader.readInto(profiles, file.toString(), in);
      } else if (PprofReader.startsLikePprof(start)) {
        PprofReader.readInto(profiles, kind, file.toString(), in);
      } else if (GcLogs.startsLikeGcLog(TextFiles.decoded(start))) {
        GcLogs.readInto(profiles, file.toString(), in);
      } else if (CollapsedReader.startsLikeCollapsed(TextFiles.decoded(start))
          && !FileGuess.isKnownText(start)) {
        CollapsedReader.readInto(profiles, kind == null ? Kind.CPU : kind, file.toString(), in);
      } else {
        throw FileGuess.refusal(
            file.toString(),
            start,
            "a Borescope recording",
            "give a .bore, JFR, pprof, HPROF, .trc or collapsed file, or a GC log");
      }
    } catch (IOException e) {
      throw InputFiles.unreadable(file, e);
    }
  }
}
