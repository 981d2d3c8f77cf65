package dev.borescope.internal.cli.push;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one store has been sent of one file. It is a text file, locked while it is open, with the
 * file's path and then a line {@code BATCH STATE} for each change. A batch's last line counts.
 */
final class Receipt implements Closeable {
  /** In place of a batch's id, the whole file. */
  static final String ALL = "*";

  enum State {
    UNSENT,
    /** If a command finds this, the one before it was killed before the store answered. */
    ON_ITS_WAY,
    SENT
  }

  private final FileChannel channel;
  private final Map<String, State> states = new HashMap<>();

  /** Waits for any other command that is sending the same file. */
  Receipt(Path receipt, Path file) throws IOException {
    channel =
        FileChannel.open(
            receipt,
            Set.of(CREATE, READ, WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try {
      channel.lock();
      String text = new String(Channels.newInputStream(channel).readAllBytes(), UTF_8);
      for (String line : text.lines().skip(1).toList()) {
        for (State state : State.values()) {
          if (line.endsWith(" " + state)) {
            states.put(line.substring(0, line.lastIndexOf(' ')), state);
          }
        }
      }
      if (text.isEmpty()) {
        append(file.toAbsolutePath().toUri().toString());
      }
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  synchronized State stateOf(String batch) {
    return states.getOrDefault(batch, State.UNSENT);
  }

  /** It is on the disk when this returns. A line that a crash cut short spoils no later one. */
  synchronized void set(String batch, State state) {
    try {
      if (stateOf(batch) != state) {
        append("\n" + batch + " " + state);
        states.put(batch, state);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Forgets what was sent. */
  synchronized void clear() {
    List.copyOf(states.keySet()).forEach(batch -> set(batch, State.UNSENT));
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private void append(String text) throws IOException {
    for (ByteBuffer bytes = UTF_8.encode(text); bytes.hasRemaining(); ) {
      channel.write(bytes);
    }
    channel.force(false);
  }
}
