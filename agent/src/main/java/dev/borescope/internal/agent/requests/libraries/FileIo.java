package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.requests.tracking.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JDK's files. Those that are mapped, and the asynchronous channel, are not seen. */
final class FileIo extends Library {
  private static final String INPUT = "java.io.FileInputStream";
  private static final String RANDOM = "java.io.RandomAccessFile";
  private static final String CHANNEL = "sun.nio.ch.FileChannelImpl";

  private final FieldPath path = field("path");

  FileIo(Libraries all) {
    super("Files", all);
    for (String reader : List.of(INPUT, RANDOM)) {
      on(reader, new OfFile(Blocking.Result.ONE_BYTE_READ), "read()");
      on(reader, new OfFile(Blocking.Result.BYTES_READ), "read([B");
    }
    for (String writer : List.of("java.io.FileOutputStream", RANDOM)) {
      on(writer, new Write(false), "write(I)", "write([B)");
      on(writer, new Write(true), "write([BII)");
    }
    on(CHANNEL, new OfFile(Blocking.Result.BYTES_READ), "read(", "transferTo(");
    on(CHANNEL, new OfFile(Blocking.Result.BYTES_WRITTEN), "write(", "transferFrom(");
    on(CHANNEL, new OfFile(Blocking.Result.NOTHING), "force(");
  }

  /** Outside a request, a stream without a path is mostly one that a thread idles on. */
  private Names.@Nullable Peer peerOf(Object file) {
    String name = path.text(file);
    if (Output.isOwnThread(Thread.currentThread())
        || (name == null && tracker.threads.request() == null)) {
      return null;
    }
    return name != null
        ? tracker.names.file(name)
        : tracker.names.peer("(a standard stream or a pipe)");
  }

  private final class OfFile extends Blocking {
    OfFile(Result counts) {
      super(counts);
    }

    @Override
    @Nullable Object enter(Object file) {
      Names.Peer peer = peerOf(file);
      return peer == null ? null : tracker.peers.begin(peer);
    }
  }

  private final class Write extends Blocking {
    private final boolean hasLength;

    Write(boolean hasLength) {
      this.hasLength = hasLength;
    }

    @Override
    @Nullable Object enter(
        Object file, @Nullable Object data, @Nullable Object second, long length) {
      Names.Peer peer = peerOf(file);
      return peer == null
          ? null
          : beginWrite(peer, hasLength ? length : data instanceof byte[] bytes ? bytes.length : 1);
    }
  }
}
