package dev.borescope.internal.formats;

import dev.borescope.internal.formats.hprof.read.HprofReader;
import dev.borescope.internal.formats.trc.TrcFile;
import dev.borescope.internal.formats.trc.TrcProfiles;
import dev.borescope.internal.recording.BadInputException;
import dev.borescope.internal.recording.Profiles;
import dev.borescope.internal.recording.bore.BoreReader;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;

/** Reads a profile in any known format, which its content tells and not its name. */
public final class ProfileFiles {
  private static final int START_LENGTH = 256;

  private ProfileFiles() {}

  /**
   * Adds a file's measurements to the profiles of their kinds, or throws {@link BadInputException}.
   */
  public static void readInto(Profiles profiles, Path file) {
    if (TrcFile.isTrace(file)) {
      TrcProfiles.readInto(profiles, file);
      return;
    }
    // The file is opened once, so a pipe will do.
    try (BufferedInputStream in = InputFiles.open(file)) {
      byte[] start = InputFiles.peek(in, START_LENGTH);
      if (start.length == 0 || BoreReader.startsLikeRecording(start)) {
        BoreReader.readInto(profiles, file.toString(), in);
      } else if (HprofReader.startsLikeHprof(asText(start))) {
        HprofReader.readInto(profiles, file.toString(), in);
      } else {
        throw new BadInputException(
            file + " is not a Borescope recording; give a .bore, HPROF or .trc file");
      }
    } catch (IOException e) {
      throw InputFiles.unreadable(file, e);
    }
  }

  private static String asText(byte[] start) throws IOException {
    StringWriter text = new StringWriter();
    InputFiles.text(new BufferedInputStream(new ByteArrayInputStream(start))).transferTo(text);
    return text.toString();
  }
}
