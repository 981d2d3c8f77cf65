package dev.borescope.internal.recording;

import dev.borescope.internal.model.BadInputException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Temporary files for a reader that cannot take its input as a stream. A failure to make or write
 * one is a {@link BadInputException} that names their folder, so an {@link IOException} during a
 * copy is always the input's.
 */
public final class TemporaryCopies {
  private TemporaryCopies() {}

  /** Makes an empty one, of mode 0600, for the named input. The caller deletes it. */
  public static Path create(String input) {
    try {
      Path copy = Files.createTempFile(folder(), "borescope-", ".tmp");
      // For Ctrl-C.
      copy.toFile().deleteOnExit();
      return copy;
    } catch (IOException e) {
      throw failure(input, e);
    }
  }

  /** Empties one, and returns a stream to it. */
  public static OutputStream overwrite(Path copy, String input) {
    try {
      return new Output(Files.newOutputStream(copy), input);
    } catch (IOException e) {
      throw failure(input, e);
    }
  }

  private static Path folder() {
    return Path.of(System.getProperty("java.io.tmpdir"));
  }

  private static BadInputException failure(String input, IOException cause) {
    return new BadInputException(
        "reading %s needs a temporary file, and none can be made in %s (%s); set java.io.tmpdir to a writable folder with room"
            .formatted(input, folder(), cause));
  }

  static final class Output extends OutputStream {
    private final OutputStream out;
    private final String input;

    Output(OutputStream out, String input) {
      this.out = out;
      this.input = input;
    }

    @Override
    public void write(int b) {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      try {
        out.write(bytes, offset, length);
      } catch (IOException e) {
        throw failure(input, e);
      }
    }

    @Override
    public void close() {
      try {
        out.close();
      } catch (IOException e) {
        throw failure(input, e);
      }
    }
  }
}
