package dev.borescope.internal.formats.proto;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.function.LongConsumer;

/** Walks the fields of a protocol buffer. Bytes that are none are an {@link IOException}. */
public final class Fields {
  private final byte[] bytes;
  private final int offset;
  private final CodedInputStream in;
  private int tag;
  private long number;
  private int valueOffset;
  private int valueLength;
  private boolean cutOff;

  public Fields(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  private Fields(byte[] bytes, int offset, int length) {
    this.bytes = bytes;
    this.offset = offset;
    in = CodedInputStream.newInstance(bytes, offset, length);
  }

  /** Moves to the next field, or returns false at the end. */
  public boolean next() throws IOException {
    if (!nextWhole() && cutOff) {
      throw new IOException("a field is longer than its message");
    }
    return tag != 0;
  }

  /** The same, but it ends quietly at a field that {@linkplain #isCutOff is cut off}. */
  public boolean nextWhole() throws IOException {
    number = 0;
    valueLength = 0;
    try {
      tag = in.readTag();
      if (isDelimited()) {
        valueLength = in.readRawVarint32();
        valueOffset = offset + in.getTotalBytesRead();
        cutOff = valueLength > 0 && (long) valueOffset + valueLength > bytes.length;
        in.skipRawBytes(valueLength);
      } else if (tag != 0 && WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_VARINT) {
        number = in.readInt64();
      } else if (tag != 0 && !in.skipField(tag)) {
        throw new IOException("a group ends that never began");
      }
    } catch (InvalidProtocolBufferException e) {
      cutOff |= in.isAtEnd();
      if (!cutOff) {
        throw new IOException("a field is malformed", e);
      }
      tag = 0;
    }
    return tag != 0;
  }

  public boolean isCutOff() {
    return cutOff;
  }

  public int field() {
    return WireFormat.getTagFieldNumber(tag);
  }

  /** Whether the field is text, a message or packed numbers. */
  public boolean isDelimited() {
    return WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED;
  }

  public long number() {
    return number;
  }

  /** Hands over this part of a repeated number, packed or not. */
  public void numbers(LongConsumer each) throws IOException {
    if (!isDelimited()) {
      each.accept(number);
      return;
    }
    for (CodedInputStream packed = message().in; !packed.isAtEnd(); ) {
      each.accept(packed.readInt64());
    }
  }

  public String text() {
    return new String(bytes, valueOffset, valueLength, UTF_8);
  }

  public Fields message() {
    return new Fields(bytes, valueOffset, valueLength);
  }

  /** Reads a message of plain numbers into an array, by field, up to the last one wanted. */
  public long[] flatMessage(int lastField) throws IOException {
    long[] numbers = new long[lastField + 1];
    for (Fields inner = message(); inner.next(); ) {
      if (inner.field() <= lastField) {
        numbers[inner.field()] = inner.number();
      }
    }
    return numbers;
  }
}
