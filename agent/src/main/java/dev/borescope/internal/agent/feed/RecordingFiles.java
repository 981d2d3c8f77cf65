package dev.borescope.internal.agent.feed;

import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.agent.platform.Messages;
import dev.borescope.internal.agent.platform.Outage;
import dev.borescope.internal.agent.platform.RecordingFile;
import dev.borescope.internal.options.FileNames;
import dev.borescope.internal.options.Rotation;
import dev.borescope.internal.options.values.RawPaths;
import dev.borescope.internal.recording.FileHeader;
import dev.borescope.internal.recording.bore.BoreWriter;
import dev.borescope.internal.recording.fleet.BoxTail;
import dev.borescope.internal.recording.fleet.DiskCap;
import dev.borescope.internal.recording.fleet.Gaps;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The files of a recording, one at a time and under any cap. Most recordings have only one. Each
 * gets its header as it is created, so that it opens even if the JVM is killed while it starts.
 *
 * <p>No write fails. When a file cannot be written, a gap begins: writes are dropped until the
 * recording has moved on to a new file. So a gap lies between files, and counts in neither.
 */
public final class RecordingFiles extends OutputStream {
  /** A gap ends only once there is this much room, or a full disk would collect stubs. */
  private static final int RESUME_BYTES = 64 << 10;

  private final FileNames names;
  private final Rotation rotation;
  private final Outage outage = new Outage();
  private @Nullable DiskCap cap;
  private long bytesSinceCapCheck;

  /** The name of the current file, or in a gap of the one that failed. */
  private String name;

  /** Null once the recording has left a file that failed, and until it has another. */
  private @Nullable RecordingFile current;

  private @Nullable RecordingFile next;

  /** A file that failed but is sound, and gets its end when there is room. */
  private @Nullable RecordingFile unfinished;

  /** The black box, if it has a file of its own. */
  private @Nullable RecordingFile box;

  /** Null outside a gap. */
  private @Nullable String gapCause;

  private boolean contentsLost;
  private boolean inFirst = true;
  private boolean firstLost;
  private boolean toldOfTrouble;

  /** Creates the first file, or starts in a gap. */
  public RecordingFiles(FileNames names, String first, Rotation rotation) {
    this.names = names;
    this.rotation = rotation;
    name = first;
    try {
      current = create(first, 0);
      name = current.toString();
    } catch (IOException e) {
      gapCause = String.valueOf(e.getMessage());
      firstLost = true;
      outage.retryLater();
      tellOnce("cannot create " + first + " (" + gapCause + "); recording starts when it can");
    }
  }

  public boolean isInGap() {
    return gapCause != null;
  }

  /** Before the first write: returns the file for a black box, which has only a header, or -1. */
  public int openBox() {
    if (!rotation.isOn()) {
      return descriptor();
    }
    String wanted = names.ofBox(Linux.pid(), System.currentTimeMillis());
    try {
      box = create(wanted, 0);
      return box.descriptor();
    } catch (IOException e) {
      Messages.print(
          "cannot create "
              + wanted
              + " ("
              + e.getMessage()
              + "); the black box stays in memory until the JVM exits");
      return -1;
    }
  }

  /** Makes a whole recording of a black box's own file, if it has one. The box must be in it. */
  @Nullable BoxTail endBox(int boxBytes, Map<String, String> identity, long startMillis) {
    if (box == null) {
      return null;
    }
    BoxTail tail = new BoxTail(box, boxBytes, identity, startMillis, rotation.maxBytes());
    tail.save();
    return tail;
  }

  /** Whether the black box's file was deleted or truncated, or could not be made at the start. */
  public boolean hasLostBox() {
    try {
      return rotation.isOn() ? box == null || box.damage() != null : firstLost;
    } catch (IOException e) {
      return true;
    }
  }

  /** After a black box has failed to start: if it emptied its file, does without that. */
  public boolean beginAgainIfEmptied() {
    RecordingFile file = rotation.isOn() ? box : current;
    try {
      if (file == null || file.damage() == null) {
        return false;
      }
      if (rotation.isOn()) {
        file.discard();
        box = null;
        return true;
      }
      file.truncate(0);
      file.write(FileHeader.plain());
    } catch (IOException e) {
      gapCause = String.valueOf(e.getMessage());
      contentsLost = true;
    }
    firstLost = true;
    return true;
  }

  /**
   * Tries to create the next file, and returns whether to {@link #moveOn}. A sound file is left
   * only for another, and one that has failed is left in any case.
   *
   * @param last whether there will be no later chance
   */
  public boolean prepareNext(boolean last) {
    if (next == null && (last || outage.mayRetry())) {
      String wanted = names.at(Linux.pid(), System.currentTimeMillis());
      outage.retryLater();
      try {
        if (isInGap()) {
          keepToCap(wanted, RESUME_BYTES);
        }
        next = create(wanted, isInGap() ? RESUME_BYTES : 0);
      } catch (IOException e) {
        if (!isInGap()) {
          tellOnce("cannot create " + wanted + " (" + e.getMessage() + "); staying in " + name);
        } else {
          tellOnce(failure() + "; recording resumes when it can");
        }
      }
    }
    return next != null || (isInGap() && current != null);
  }

  /**
   * Leaves the current file, once native code has let go of it. Returns a sentence for the new
   * file's reports if it follows a gap.
   */
  public @Nullable String moveOn() {
    RecordingFile left = current;
    if (left != null && isInGap() && !contentsLost) {
      unfinished = left;
    } else if (left != null) {
      left.close();
    }
    RecordingFile file = next;
    current = file;
    inFirst = false;
    next = null;
    if (file == null) {
      return null;
    }
    String cause = gapCause;
    String sentence = cause == null ? null : endGap(cause, file.toString());
    name = file.toString();
    gapCause = null;
    contentsLost = false;
    toldOfTrouble = false;
    return sentence;
  }

  /** For native code that appends whole chunks of its own; -1 if there is no file. */
  public int descriptor() {
    return current == null ? -1 : current.descriptor();
  }

  @Override
  public String toString() {
    return name;
  }

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    RecordingFile file = current;
    if (file == null || isInGap()) {
      return;
    }
    try {
      // A deleted file would fill the disk unseen, and a truncated one lacks its names.
      gapCause = file.damage();
      contentsLost = isInGap();
      firstLost |= inFirst && contentsLost;
      if (!contentsLost) {
        keepToCap(name, length);
        file.write(bytes, offset, length);
        outage.wrote();
      }
    } catch (IOException e) {
      gapCause = String.valueOf(e.getMessage());
    } catch (OutOfMemoryError e) {
      gapCause = "a write failed while the heap was full";
    }
    toldOfTrouble &= !isInGap();
  }

  @Override
  public void close() {
    if (isInGap()) {
      tellOnce(failure() + "; the recording ends early");
    }
    if (next != null) {
      next.discard();
    }
    for (RecordingFile file : new RecordingFile[] {current, unfinished, box}) {
      if (file != null) {
        file.close();
      }
    }
    current = null;
    next = null;
  }

  private String endGap(String cause, String nextName) {
    outage.tell(
        toldOfTrouble
            ? "recording goes on in " + nextName + ", after a gap of " + outage.length()
            : failure() + "; going on in a new file, " + nextName);
    String sentence = Gaps.describe(outage.length(), name, cause, nextName);
    try (RecordingFile file = unfinished) {
      unfinished = null;
      if (file != null && file.damage() == null) {
        BoreWriter writer = new BoreWriter(file, false);
        writer.note(sentence);
        writer.end();
      }
    } catch (IOException | UncheckedIOException e) {
      // It opens as a recording that was cut off.
    }
    return sentence;
  }

  private String failure() {
    return "cannot write " + name + " (" + gapCause + ")";
  }

  private void tellOnce(String message) {
    if (!toldOfTrouble) {
      toldOfTrouble = true;
      outage.tell(message);
    }
  }

  /** No reader opens an empty file, and one would spoil a merge, so a failure leaves none. */
  private static RecordingFile create(String wanted, int room) throws IOException {
    byte[] header = FileHeader.plain();
    byte[] padding = new byte[room];
    RecordingFile file = RecordingFile.create(wanted, Linux.pid());
    try {
      file.write(header);
      if (room > 0) {
        // Only trying tells, since quotas count too. Readers pass over zeros at a file's end.
        file.write(padding);
        file.truncate(header.length);
      }
      return file;
    } catch (IOException | OutOfMemoryError e) {
      file.discard();
      throw e;
    }
  }

  /**
   * On the recording's thread, so the application's start does not wait for it. The directory may
   * be out of reach for a while, as when no descriptor is free.
   */
  private void keepToCap(String file, int bytes) throws IOException {
    if (rotation.maxBytes() == 0) {
      return;
    }
    try {
      if (cap == null) {
        cap = new DiskCap(names, rotation.maxBytes());
      }
      cap.makeRoom(RawPaths.of(file), bytes);
      bytesSinceCapCheck = 0;
    } catch (IOException e) {
      bytesSinceCapCheck += isInGap() ? 0 : bytes;
      if (bytesSinceCapCheck > rotation.maxBytes() / 4) {
        throw new IOException("maxsize cannot be kept to: " + e, e);
      }
    } catch (OutOfMemoryError e) {
      // The next write tries again.
    }
  }
}
