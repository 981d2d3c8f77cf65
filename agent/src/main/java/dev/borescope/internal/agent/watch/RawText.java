package dev.borescope.internal.agent.watch;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import java.nio.ByteOrder;

/** Reads the characters of strings and builders from their fields, and calls only intrinsics. */
final class RawText {
  /** How far {@link #contains} searches, which bounds a probe's work. */
  private static final int SEARCHED_CHARS = 1 << 16;

  private static final long VALUE = RAW.objectFieldOffset(String.class, "value");
  private static final long CODER = RAW.objectFieldOffset(String.class, "coder");
  private static final int LOW_BYTE = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN ? 0 : 1;

  private RawText() {}

  static int length(String text) {
    return bytesOf(text).length >> coderOf(text);
  }

  /** A JVM has only one way to store any text. */
  static boolean equal(String one, String other) {
    byte[] bytes = bytesOf(one);
    byte[] others = bytesOf(other);
    if (bytes.length != others.length || coderOf(one) != coderOf(other)) {
      return false;
    }
    for (int index = 0; index < bytes.length; index++) {
      if (bytes[index] != others[index]) {
        return false;
      }
    }
    return true;
  }

  static boolean contains(String text, char[] part) {
    byte[] bytes = bytesOf(text);
    int coder = coderOf(text);
    int length = length(text) < SEARCHED_CHARS ? length(text) : SEARCHED_CHARS;
    for (int start = 0; start + part.length <= length; start++) {
      int same = 0;
      while (same < part.length && charAt(bytes, coder, start + same) == part[same]) {
        same++;
      }
      if (same == part.length) {
        return true;
      }
    }
    return false;
  }

  /** The coder is 0 for a byte to a char, and 1 for two. */
  static char charAt(byte[] bytes, int coder, int index) {
    return coder == 0
        ? (char) (bytes[index] & 0xFF)
        : (char) ((bytes[2 * index + LOW_BYTE] & 0xFF) | bytes[2 * index + 1 - LOW_BYTE] << 8);
  }

  @SuppressWarnings("NullAway") // Only a string under construction has none, and a probe catches.
  private static byte[] bytesOf(String text) {
    return (byte[]) RAW.getReference(text, VALUE);
  }

  private static int coderOf(String text) {
    return RAW.getByte(text, CODER);
  }
}
