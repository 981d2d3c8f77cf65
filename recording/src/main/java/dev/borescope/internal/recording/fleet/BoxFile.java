package dev.borescope.internal.recording.fleet;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.FileNames;
import dev.borescope.internal.recording.InputFiles;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.internal.recording.box.Box;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The black box of a trace that rotates. Threads write to it without a lock, so it cannot move on
 * with the other files. It is a whole recording with no samples, and its trace goes on after its
 * end.
 */
public final class BoxFile {
  /** How far the times of a box and of a file that run together may differ. */
  public static final long SLACK_MILLIS = 2000;

  private BoxFile() {}

  /**
   * When its JVM last wrote to it, in milliseconds since 1970; a store to a mapping need not change
   * a file's time. Zero for a file that has no box, or cannot be read.
   */
  public static long lastSeenMillis(Path file) {
    try (InputStream in = InputFiles.unpacked(Files.newInputStream(file))) {
      long[] words = new long[Box.HEADER_WORDS];
      byte[] bytes =
          Arrays.copyOf(in.readNBytes(words.length * Long.BYTES), words.length * Long.BYTES);
      ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(words);
      long nanos = words[Box.HEARTBEAT] - words[Box.START_NANO_TIME] + words[Box.START_EPOCH_NANOS];
      return words[1] >>> 32 == 0 ? 0 : nanos / 1_000_000;
    } catch (IOException e) {
      return 0;
    }
  }

  /**
   * The box that was running as one of a JVM's other files began, if it is in the same folder.
   * Containers that share a folder may share a pid too, so a box of the same series is preferred.
   */
  public static Optional<Path> beside(Path recording) {
    Map<String, String> own = BoreReader.properties(recording);
    if (!Bore.BOX_APART.equals(own.get(Bore.BOX))) {
      return Optional.empty();
    }
    long start = startOf(own);
    String series = seriesOf(recording);
    try (Stream<Path> files = Files.list(recording.resolveSibling(""))) {
      return files
          .filter(it -> FileNames.isOfBox(String.valueOf(it.getFileName())))
          .filter(it -> Files.isRegularFile(it) && isRunningAt(it, own.get(Bore.PID), start))
          .max(Comparator.comparing(it -> seriesOf(it).equals(series)));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Whether a file is such a one. Reads past its box. */
  public static boolean isAlone(Path file) {
    return Files.isRegularFile(file)
        && BoreReader.hasBox(file)
        && Bore.BOX_ALONE.equals(BoreReader.properties(file).get(Bore.BOX));
  }

  /** Those of some files that have the samples which go with a box. */
  public static List<Path> sampledBeside(Path box, List<Path> files) {
    Map<String, String> own = BoreReader.properties(box);
    long end = lastSeenMillis(box);
    List<Path> found = new ArrayList<>();
    for (Path file : files) {
      if (seriesOf(file).equals(seriesOf(box))
          && Files.isRegularFile(file)
          && !BoreReader.hasBox(file)) {
        Map<String, String> other = BoreReader.properties(file);
        if (Objects.equals(own.get(Bore.PID), other.get(Bore.PID))
            && startOf(other) + SLACK_MILLIS >= startOf(own)
            && startOf(other) <= end + SLACK_MILLIS) {
          found.add(file);
        }
      }
    }
    return found;
  }

  private static boolean isRunningAt(Path box, @Nullable String pid, long millis) {
    try {
      if (!BoreReader.hasBox(box) || lastSeenMillis(box) + SLACK_MILLIS < millis) {
        return false;
      }
      Map<String, String> properties = BoreReader.properties(box);
      return Objects.equals(properties.get(Bore.PID), pid)
          && startOf(properties) <= millis + SLACK_MILLIS;
    } catch (BadInputException e) {
      // It may be any JVM's, and must not keep the file that was asked for from being read.
      return false;
    }
  }

  /** What the names of a series' files and of its box have in common. */
  private static String seriesOf(Path file) {
    return String.valueOf(file.getFileName())
        .replaceAll("\\d{8}-\\d{6}(-box)?(-\\d+){0,2}|-box|\\.gz$", "");
  }

  private static long startOf(Map<String, String> properties) {
    String nanos = properties.getOrDefault(Bore.START, "");
    return nanos.matches("\\d{1,19}") ? Long.parseUnsignedLong(nanos) / 1_000_000 : 0;
  }
}
