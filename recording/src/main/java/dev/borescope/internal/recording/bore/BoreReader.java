package dev.borescope.internal.recording.bore;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.history.Sighting;
import dev.borescope.internal.recording.InputFiles;
import java.io.BufferedInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads recordings, plain or gzipped, in one pass, so a pipe will do. A file that is missing,
 * foreign or damaged is a {@link BadInputException}; one that is cut off gives what it holds.
 */
public final class BoreReader {
  private BoreReader() {}

  /** Adds a recording's measurements to the profiles of their kinds. */
  public static void readInto(Profiles profiles, Path file) {
    readInto(profiles, file, null);
  }

  /** Also hands over each sample and change of state. A thread's may be out of order. */
  public static void readInto(Profiles profiles, Path file, @Nullable Consumer<Sighting> watcher) {
    ProfileBuilder builder = new ProfileBuilder(profiles, file.toString());
    builder.watcher = watcher;
    read(file, builder);
    finish(builder, file.toString());
  }

  /** The same, from a stream that is already unpacked. */
  public static void readInto(Profiles profiles, String name, InputStream in) throws IOException {
    ProfileBuilder builder = new ProfileBuilder(profiles, name);
    read(in, name, builder, Long.MAX_VALUE);
    finish(builder, name);
  }

  private static void finish(ProfileBuilder builder, String name) {
    try {
      builder.finish();
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new BadInputException(name + " is damaged (" + e.getMessage() + "); copy it again");
    }
  }

  /** Hands over every record of a recording. */
  public static void read(Path file, BoreRecords records) {
    try (InputStream in = InputFiles.open(file)) {
      read(in, file.toString(), records);
    } catch (FileNotFoundException e) {
      throw new BadInputException("cannot read " + e.getMessage() + "; give a .bore file");
    } catch (IOException e) {
      throw InputFiles.unreadable(file, e);
    }
  }

  /** The same from a stream, as each chunk arrives. */
  public static void read(InputStream in, String name, BoreRecords records) throws IOException {
    read(in, name, records, Long.MAX_VALUE);
  }

  /** Returns the properties that a recording in a regular file starts with. Reads one chunk. */
  public static Map<String, String> properties(Path file) {
    Map<String, String> properties = new HashMap<>();
    BoreRecords collector =
        new BoreRecords() {
          @Override
          public void property(String key, String value) {
            properties.put(key, value);
          }
        };
    // Unlike java.io, this keeps the bytes of a name that the locale cannot spell.
    try (InputStream in = InputFiles.unpacked(Files.newInputStream(file))) {
      read(in, file.toString(), collector, 1);
    } catch (IOException e) {
      throw new BadInputException("cannot read " + file + " (" + e + "); give a .bore file");
    }
    return properties;
  }

  /** Whether a file can be read and starts like a recording of any version. */
  public static boolean isRecording(Path file) {
    try (InputStream in = InputFiles.open(file)) {
      return startsLikeRecording(in.readNBytes(Long.BYTES));
    } catch (IOException e) {
      return false;
    }
  }

  /** Whether a plain file's last bytes are those of a recording's end. Reads only them. */
  public static boolean seemsClosed(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(Files.size(file) - 2);
      return in.read() == Bore.END && in.read() == 0;
    } catch (IOException e) {
      return false;
    }
  }

  public static boolean startsLikeRecording(byte[] start) {
    return ChunkReader.startsLikeRecording(
        ByteBuffer.wrap(Arrays.copyOf(start, Long.BYTES)).order(ByteOrder.LITTLE_ENDIAN).getLong());
  }

  /** Whether a recording has a trace. Reads its header. */
  public static boolean hasBox(Path file) {
    try (BufferedInputStream in = InputFiles.open(file)) {
      return startsLikeRecording(InputFiles.peek(in, Long.BYTES))
          && new ChunkReader(in, file.toString()).hasBox();
    } catch (IOException e) {
      return false;
    }
  }

  private static void read(InputStream in, String name, BoreRecords records, long chunkLimit)
      throws IOException {
    ChunkReader chunks = new ChunkReader(in, name);
    if (chunks.hasBox()) {
      records.box(chunks.readBox(records.wantsBox()));
    }
    RecordDecoder decoder = new RecordDecoder(records);
    ByteBuffer payload;
    for (long count = 0; count < chunkLimit && (payload = chunks.next()) != null; count++) {
      try {
        decoder.decode(payload);
      } catch (IllegalArgumentException | ArithmeticException e) {
        throw chunks.damaged(String.valueOf(e.getMessage()));
      }
      if (decoder.ended()) {
        chunks.requireEnd();
        return;
      }
    }
  }
}
