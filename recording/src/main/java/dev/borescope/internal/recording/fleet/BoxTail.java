package dev.borescope.internal.recording.fleet;

import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreWriter;
import dev.borescope.internal.recording.box.Box;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What follows the box in a {@link BoxFile}: its properties, the names for which it had no room,
 * the counts so far, and the end. The last two are replaced at each change, so a long run does not
 * grow the file. Not thread-safe.
 */
public final class BoxTail {
  private static final String COUNTS = Box.COUNTS_SO_FAR + '\0';

  private final Target file;
  private final ByteArrayOutputStream unsaved = new ByteArrayOutputStream();
  private final BoreWriter writer = new BoreWriter(unsaved, false);

  /** Where in the file the part begins that is replaced. */
  private long settled;

  private @Nullable String counts;
  private boolean hasChanged = true;

  /** The file of the box. */
  public interface Target {
    /** Truncates it and then appends, so that a kill leaves it cut off and never damaged. */
    void replaceFrom(long position, byte[] bytes) throws IOException;
  }

  public BoxTail(
      Target file, int boxBytes, Map<String, String> identity, long startMillis, long maxBytes) {
    this.file = file;
    settled = boxBytes;
    for (Map.Entry<String, String> property : identity.entrySet()) {
      writer.property(property.getKey(), property.getValue());
    }
    writer.property(Bore.START, Long.toString(startMillis * 1_000_000));
    writer.property(Bore.BOX, Bore.BOX_ALONE);
    if (maxBytes > 0) {
      writer.property(Bore.MAX_SIZE, Long.toString(maxBytes));
    }
  }

  /** Takes a name as a box has them. */
  public void add(int kind, int id, String text) {
    if (kind == Box.PROPERTY && text.startsWith(COUNTS)) {
      counts = text;
    } else {
      writer.traceName(kind, id, text);
    }
    hasChanged = true;
  }

  /** Writes any changes. Those that fail wait for the next call, and the file opens meanwhile. */
  public void save() {
    if (!hasChanged) {
      return;
    }
    writer.flush();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(unsaved.toByteArray());
    BoreWriter ending = new BoreWriter(bytes, false);
    if (counts != null) {
      ending.traceName(Box.PROPERTY, 0, counts);
    }
    ending.end();
    try {
      file.replaceFrom(settled, bytes.toByteArray());
    } catch (IOException e) {
      return;
    }
    settled += unsaved.size();
    unsaved.reset();
    hasChanged = false;
  }
}
