package dev.borescope.internal.recording.control;

import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.watch.Snapshot;
import dev.borescope.internal.model.watch.WatchedCall;
import dev.borescope.internal.recording.control.WatchStream.Ending;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StreamCorruptedException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a {@link WatchStream}. */
public final class WatchReader {
  /** Hears the messages as they come. */
  public interface Listener {
    void started(int methods);

    void note(String sentence);

    void call(WatchedCall call);
  }

  /**
   * How a watch ended.
   *
   * @param called whether any watched method was called, matching or not
   * @param dropped calls that matched while the command was behind
   * @param failed calls that were lost for want of stack or heap, roughly
   */
  public record End(Ending ending, boolean called, long dropped, long failed) {}

  private final DataInputStream in;

  public WatchReader(InputStream in) {
    this.in = new DataInputStream(new BufferedInputStream(in));
  }

  /** Returns null if the stream stops short of its end, as when the JVM exits. */
  public @Nullable End read(Listener listener) throws IOException {
    try {
      for (byte kind; (kind = in.readByte()) != WatchStream.ENDED; ) {
        switch (kind) {
          case WatchStream.STARTED -> listener.started(in.readInt());
          case WatchStream.NOTE -> listener.note(in.readUTF());
          case WatchStream.CALL -> listener.call(call());
          default -> throw damaged();
        }
      }
      return new End(among(Ending.values()), in.readBoolean(), in.readLong(), in.readLong());
    } catch (EOFException e) {
      return null;
    }
  }

  private WatchedCall call() throws IOException {
    Method method = new Method(in.readUTF(), in.readUTF(), in.readUTF(), "");
    boolean readAtExit = in.readBoolean();
    Snapshot receiver = optional();
    List<Snapshot> arguments = new ArrayList<>();
    for (byte tag; (tag = in.readByte()) != WatchStream.END; ) {
      arguments.add(value(tag, 0));
    }
    Snapshot outcome = optional();
    boolean threw = in.readBoolean();
    Instant start = Instant.ofEpochMilli(in.readLong());
    long nanos = in.readLong();
    ThreadIdentity thread =
        new ThreadIdentity(in.readUTF(), in.readLong(), ThreadIdentity.NO_ID, in.readBoolean());
    List<String> callers = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      callers.add(in.readUTF());
    }
    return new WatchedCall(
        method, thread, start, nanos, readAtExit, receiver, arguments, threw, outcome, callers);
  }

  private @Nullable Snapshot optional() throws IOException {
    byte tag = in.readByte();
    return tag == WatchStream.ABSENT ? null : value(tag, 0);
  }

  private Snapshot value(byte tag, int nesting) throws IOException {
    return switch (tag) {
      case WatchStream.NULL -> Snapshot.Plain.NULL;
      case WatchStream.MASKED -> Snapshot.Plain.MASKED;
      case WatchStream.PRIMITIVE -> new Snapshot.Primitive((char) in.readByte(), in.readLong());
      case WatchStream.CHARS -> new Snapshot.Chars(in.readUTF(), in.readUTF(), in.readLong());
      case WatchStream.CONSTANT -> new Snapshot.Constant(in.readUTF(), in.readUTF());
      case WatchStream.INSTANCE -> instance(nesting);
      default -> throw damaged();
    };
  }

  private Snapshot instance(int nesting) throws IOException {
    if (nesting > WatchStream.MAX_NESTING) {
      throw damaged();
    }
    String type = in.readUTF();
    int identity = in.readInt();
    Snapshot.Shape shape = among(Snapshot.Shape.values());
    long size = in.readLong();
    Map<String, Snapshot> fields = new LinkedHashMap<>();
    List<Snapshot> items = new ArrayList<>();
    for (byte tag; (tag = in.readByte()) != WatchStream.END; ) {
      if (tag == WatchStream.FIELD) {
        fields.put(in.readUTF(), value(in.readByte(), nesting + 1));
      } else {
        items.add(value(tag, nesting + 1));
      }
    }
    if (shape == Snapshot.Shape.MAP && items.size() % 2 != 0) {
      throw damaged();
    }
    return new Snapshot.Instance(
        type, identity, shape, size, fields, items, among(Snapshot.Extent.values()));
  }

  private <E> E among(E[] constants) throws IOException {
    int ordinal = in.readUnsignedByte();
    if (ordinal >= constants.length) {
      throw damaged();
    }
    return constants[ordinal];
  }

  private static IOException damaged() {
    return new StreamCorruptedException("the stream is damaged");
  }
}
