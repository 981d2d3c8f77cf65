package dev.borescope.internal.formats.proto;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Builds a protocol buffer field by field. Generated classes would need protoc to build. */
public final class Message {
  private static final int BUFFER_LENGTH = 64;

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final CodedOutputStream out = CodedOutputStream.newInstance(bytes, BUFFER_LENGTH);

  /** For any of the integer types that are not zigzag-coded, and for enums. */
  public Message number(int field, long value) throws IOException {
    out.writeInt64(field, value);
    return this;
  }

  /** Adds a repeated number in its packed form. */
  public Message numbers(int field, long... values) throws IOException {
    Message packed = new Message();
    for (long value : values) {
      packed.out.writeInt64NoTag(value);
    }
    return message(field, packed);
  }

  /** Encoded here, since the library logs a warning for half of a surrogate pair. */
  public Message text(int field, String value) throws IOException {
    out.writeByteArray(field, value.getBytes(UTF_8));
    return this;
  }

  /** For a {@code fixed64}. */
  public Message fixed(int field, long value) throws IOException {
    out.writeFixed64(field, value);
    return this;
  }

  public Message bytes(int field, byte[] value) throws IOException {
    out.writeByteArray(field, value);
    return this;
  }

  public Message message(int field, Message value) throws IOException {
    return bytes(field, value.toBytes());
  }

  public byte[] toBytes() throws IOException {
    out.flush();
    return bytes.toByteArray();
  }

  public boolean isEmpty() {
    return out.getTotalBytesWritten() == 0;
  }

  /** Messages that are written one after another make one, with all of their fields. */
  public void writeTo(OutputStream stream) throws IOException {
    out.flush();
    bytes.writeTo(stream);
  }
}
