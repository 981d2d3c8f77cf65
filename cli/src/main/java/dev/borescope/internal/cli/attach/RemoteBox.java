package dev.borescope.internal.cli.attach;

import dev.borescope.internal.recording.BadInputException;
import dev.borescope.internal.recording.trace.Box;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The black box of an attached recording. It is a file in the JVM's memory, and holding it open
 * keeps it readable after the JVM is killed.
 */
public final class RemoteBox implements Closeable {
  /** The magic and version of the stream, for which the box has its own. */
  private static final int STREAM_HEADER_LENGTH = 12;

  private final InputStream box;

  private RemoteBox(InputStream box) {
    this.box = box;
  }

  /** Opens the box, then tells the agent, whose recording waits for that. */
  public static RemoteBox open(Target target, AgentConnection agent) {
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(Path.of("/proc/" + target.pid() + "/fd"))) {
      for (Path file : files) {
        if (isBox(file)) {
          RemoteBox opened = new RemoteBox(Files.newInputStream(file));
          agent.acknowledge();
          return opened;
        }
      }
      throw new IOException("it has gone");
    } catch (IOException e) {
      throw new BadInputException(
          "cannot open the black box of JVM "
              + target.pid()
              + " ("
              + e.getMessage()
              + "); try again, as its user or root");
    }
  }

  /** Writes the box, and then the chunks that the agent streamed, as one recording. */
  public void writeWith(Path stream, OutputStream out) throws IOException {
    box.transferTo(out);
    try (InputStream chunks = Files.newInputStream(stream)) {
      chunks.readNBytes(STREAM_HEADER_LENGTH);
      chunks.transferTo(out);
    }
  }

  @Override
  public void close() throws IOException {
    box.close();
  }

  private static boolean isBox(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor)
          .toString()
          .startsWith("/memfd:" + Box.MEMORY_FILE + " ");
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }
}
