package dev.borescope.internal.recording.control;

import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.watch.Snapshot.Extent;
import dev.borescope.internal.model.watch.Snapshot.Shape;
import dev.borescope.internal.recording.control.WatchStream.Ending;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;

/** Builds one message of a {@link WatchStream} in memory. For one thread. */
@SuppressWarnings("EnumOrdinal") // The stream says so.
public final class WatchWriter {
  /** At three bytes each, these fit the length of a UTF. */
  private static final int MAX_CHARS = 21_000;

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
  private final DataOutputStream out = new DataOutputStream(bytes);

  public int size() {
    return out.size();
  }

  public byte[] started(int methods) throws IOException {
    out.writeByte(WatchStream.STARTED);
    out.writeInt(methods);
    return bytes.toByteArray();
  }

  public byte[] note(String sentence) throws IOException {
    out.writeByte(WatchStream.NOTE);
    text(sentence);
    return bytes.toByteArray();
  }

  public byte[] ended(Ending ending, boolean called, long dropped, long failed) throws IOException {
    out.writeByte(WatchStream.ENDED);
    out.writeByte(ending.ordinal());
    out.writeBoolean(called);
    out.writeLong(dropped);
    out.writeLong(failed);
    return bytes.toByteArray();
  }

  /** The receiver and the arguments follow, then {@link #endArguments} and the outcome. */
  public void beginCall(Method method, boolean readAtExit) throws IOException {
    out.writeByte(WatchStream.CALL);
    text(method.className());
    text(method.name());
    out.writeUTF(method.descriptor());
    out.writeBoolean(readAtExit);
  }

  public void endArguments() throws IOException {
    out.writeByte(WatchStream.END);
  }

  public byte[] endCall(
      boolean threw, long startMillis, long nanos, ThreadIdentity thread, List<String> callers)
      throws IOException {
    out.writeBoolean(threw);
    out.writeLong(startMillis);
    out.writeLong(nanos);
    text(thread.name());
    out.writeLong(thread.javaId());
    out.writeBoolean(thread.virtual());
    out.writeInt(callers.size());
    for (String frame : callers) {
      text(frame);
    }
    return bytes.toByteArray();
  }

  /** Stands for a receiver or a result that the method does not have. */
  public void absent() throws IOException {
    out.writeByte(WatchStream.ABSENT);
  }

  public void nullValue() throws IOException {
    out.writeByte(WatchStream.NULL);
  }

  public void masked() throws IOException {
    out.writeByte(WatchStream.MASKED);
  }

  public void primitive(char type, long bits) throws IOException {
    out.writeByte(WatchStream.PRIMITIVE);
    out.writeByte(type);
    out.writeLong(bits);
  }

  public void chars(String type, String start, long size) throws IOException {
    out.writeByte(WatchStream.CHARS);
    text(type);
    text(start);
    out.writeLong(size);
  }

  public void constant(String type, String name) throws IOException {
    out.writeByte(WatchStream.CONSTANT);
    text(type);
    text(name);
  }

  public void beginInstance(String type, int identity, Shape shape, long size) throws IOException {
    out.writeByte(WatchStream.INSTANCE);
    text(type);
    out.writeInt(identity);
    out.writeByte(shape.ordinal());
    out.writeLong(size);
  }

  /** Its value follows. */
  public void field(String name) throws IOException {
    out.writeByte(WatchStream.FIELD);
    text(name);
  }

  public void endInstance(Extent extent) throws IOException {
    out.writeByte(WatchStream.END);
    out.writeByte(extent.ordinal());
  }

  private void text(String text) throws IOException {
    out.writeUTF(text.length() > MAX_CHARS ? text.substring(0, MAX_CHARS) : text);
  }
}
