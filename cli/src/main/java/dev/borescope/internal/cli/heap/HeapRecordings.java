package dev.borescope.internal.cli.heap;

import dev.borescope.internal.cli.input.Inputs;
import dev.borescope.internal.cli.input.RotatedFiles;
import dev.borescope.internal.formats.FileGuess;
import dev.borescope.internal.formats.ProfileFiles;
import dev.borescope.internal.heap.analysis.Survivors;
import dev.borescope.internal.heap.dump.DumpFile;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.recording.bore.BoreReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The recordings of allocation that may follow a dump's name. */
final class HeapRecordings {
  /** Past this many events, objects count that were alive as the recordings ended. */
  private static final int MOST_EVENTS = 4_000_000;

  static final String HELP =
      "One made with --alloc in the same run, to name the allocating lines too.";

  private final Profiles profiles = new Profiles(new Timeline(MOST_EVENTS));
  private final Set<String> own = new HashSet<>();

  /** Reads them. That comes before opening the dump, so a wrong name does not cost its indexing. */
  HeapRecordings(Path dump, List<Path> files) {
    // If the names are the wrong way round, this has the better message.
    FileGuess.refuseOthers(dump, HeapOptions.WANTED);
    DumpFile unused = new DumpFile(dump);
    Set<Object> seen = new HashSet<>();
    RotatedFiles rotated = new RotatedFiles(files);
    for (Path file : files) {
      if (seen.add(Inputs.identity(file))) {
        int before = sourceCount();
        Runnable settle = rotated.beforeReading(file, profiles, Long.MAX_VALUE);
        ProfileFiles.readInto(profiles, file, Kind.ALLOC);
        settle.run();
        if (sourceCount() == before) {
          throw new BadInputException(file + " has no allocations; record with --alloc");
        }
        if (Files.isRegularFile(file) && BoreReader.isRecording(file)) {
          own.add(file.toString());
        }
      }
    }
  }

  /** Null if no recording was named. */
  @Nullable Survivors survivorsIn(Heap heap) {
    return sourceCount() == 0
        ? null
        : new Survivors(heap, profiles, source -> own.contains(source.name()));
  }

  private int sourceCount() {
    return profiles.of(Kind.ALLOC).sources().size() + profiles.of(Kind.LIVE).sources().size();
  }
}
