package dev.borescope.internal.agent.feed;

import dev.borescope.internal.agent.core.NativeStacks;
import dev.borescope.internal.agent.core.StartTime;
import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.agent.platform.Messages;
import dev.borescope.internal.agent.trace.TraceRecorder;
import dev.borescope.internal.options.Rotation;
import dev.borescope.internal.recording.FileHeader;
import dev.borescope.internal.recording.bore.BoreWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes one subscriber's queue to its stream, and asks the feed for a new file at a rotation and
 * after a gap. It runs on the recording's own thread, which is the only one that a slow reader or a
 * hung disk holds up. While the heap is short it allocates nothing.
 */
final class Delivery {
  private final Feed feed;
  private final Subscriber subscriber;
  private final ChunkQueue queue;
  private final Rotation rotation;
  private final OutputStream out;

  /** Null for any other stream, which carries one file after another for its reader to part. */
  private final @Nullable RecordingFiles files;

  /** For notes and ends, which depend on no other record. */
  private final BoreWriter closer;

  private byte[] chunk = new byte[34 << 10];
  private long bytesInFile;
  private boolean awaitsFile;
  private @Nullable String gapNote;
  private boolean hasRescue;

  /** When a write to a stream began that has not returned, or zero. */
  volatile long writingSince;

  Delivery(Feed feed, Subscriber subscriber, OutputStream out) {
    this.feed = feed;
    this.subscriber = subscriber;
    this.out = out;
    queue = subscriber.queue;
    rotation = subscriber.options.rotation();
    files = out instanceof RecordingFiles own ? own : null;
    closer = new BoreWriter(out, false);
  }

  /** Writes what the queue has. Returns false once the last file has ended. */
  boolean deliver() throws IOException {
    for (int next; (next = queue.peek()) != ChunkQueue.EMPTY; queue.remove()) {
      if (next > 0) {
        write(next);
      } else if (ChunkQueue.endsLastFile(next)) {
        endLastFile(ChunkQueue.endsShortFile(next));
        return false;
      } else {
        moveOn(ChunkQueue.endsShortFile(next));
      }
    }
    subscriber.deliveringNanos = Linux.threadCpuNanos(Linux.tid());
    return true;
  }

  /** Follows {@link #deliver}, and asks for a new file if one is due and there can be one. */
  void checkFile() {
    StartTime start = subscriber.fileStart;
    if (awaitsFile || start == null || feed.isResting) {
      return;
    }
    if ((queue.hasOverflowed() && subscriber.hasManyFiles)
        || (files != null && files.isInGap())
        || rotation.isDue(System.nanoTime() - start.nanoTime(), bytesInFile)) {
      askForFile(false);
    }
  }

  /** Returns whether the subscriber may leave. If not, a file has been asked for. */
  boolean prepareToLeave(boolean firstTime) {
    if (files == null) {
      return true;
    }
    if (firstTime && !awaitsFile && subscriber.hasJoined && !feed.isResting) {
      // Even this finds a file that has been deleted or truncated.
      files.write(chunk, 0, 0);
      if (files.isInGap()) {
        askForFile(true);
      }
    }
    if (awaitsFile && !feed.isResting) {
      return false;
    }
    // The black box is still whole in memory.
    if (subscriber.options.trace() != null && files.hasLostBox()) {
      String file = files.isInGap() ? "" : files.toString();
      TraceRecorder.snapRunning(file.substring(0, file.lastIndexOf('/') + 1));
    }
    return true;
  }

  /** Once this returns, native code no longer uses the file. */
  void stopRescue(boolean savesRing) {
    if (hasRescue) {
      NativeStacks.stopRescue(savesRing);
      hasRescue = false;
    }
  }

  private void askForFile(boolean last) {
    if (files == null || files.prepareNext(last)) {
      awaitsFile = true;
      subscriber.wantsFile = true;
      feed.wake();
    }
  }

  private void write(int length) throws IOException {
    if (length > chunk.length) {
      chunk = new byte[length];
    }
    queue.copyTo(chunk);
    boolean first = bytesInFile == 0;
    writingSince = files == null ? System.nanoTime() : 0;
    if (first && files == null) {
      out.write(FileHeader.plain());
      bytesInFile = FileHeader.LENGTH;
    }
    out.write(chunk, 0, length);
    writingSince = 0;
    bytesInFile += length;
    if (first && files != null && files.descriptor() >= 0) {
      startRescue(files.descriptor());
    }
    if (gapNote != null) {
      closer.note(gapNote);
      closer.flush();
      gapNote = null;
    }
  }

  /**
   * Only the agent that starts with the JVM has files. A stream gets no rescue: on a full socket
   * its chunks could land inside one of ours.
   */
  private void startRescue(int descriptor) {
    StartTime start = Objects.requireNonNull(subscriber.fileStart);
    hasRescue = true;
    if (!NativeStacks.startRescue(descriptor, start.nanoTime(), start.processCpuNanos())) {
      closer.note("No thread could be started to save samples during long pauses.");
      closer.flush();
    }
  }

  private void moveOn(boolean isShort) {
    stopRescue(false);
    endFile(isShort, "What followed, up to the next file, is missing.");
    awaitsFile = false;
    gapNote = files == null ? null : files.moveOn();
  }

  private void endLastFile(boolean isShort) {
    Throwable failure = subscriber.failure;
    // A reader takes the rescued samples of a file that has no end.
    if (failure instanceof OutOfMemoryError && hasRescue) {
      stopRescue(true);
      return;
    }
    stopRescue(false);
    if (failure != null && subscriber.hasJoined) {
      Messages.print(
          "the agent failed ("
              + failure
              + "); the recording has stopped and the application runs on");
      closer.note("The recording stopped early because the agent failed: " + failure);
    }
    endFile(isShort, "All that followed is missing.");
  }

  private void endFile(boolean isShort, String loss) {
    if (bytesInFile == 0) {
      return;
    }
    if (isShort) {
      closer.note(
          "This file ends early, because its reader or disk fell "
              + (Recording.QUEUE_BYTES >> 20)
              + " MiB behind. "
              + loss);
    }
    writingSince = files == null ? System.nanoTime() : 0;
    closer.end();
    writingSince = 0;
    bytesInFile = 0;
  }
}
