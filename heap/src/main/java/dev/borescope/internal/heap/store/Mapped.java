package dev.borescope.internal.heap.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.util.function.Consumer;

/** A part of a file in memory, with 64-bit offsets. The collector unmaps it. */
public final class Mapped {
  private static final int PAGE_BITS = 30;
  private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;

  /** Each runs this far into the next, so that no number is split. */
  private static final int OVERLAP = Long.BYTES;

  private static final int BLOCK_INTS = 1 << 12;

  private final ByteBuffer[] pages;
  private final long size;

  Mapped(FileChannel file, FileChannel.MapMode mode, long start, long size, ByteOrder order)
      throws IOException {
    this.size = size;
    pages = new ByteBuffer[(int) (size >>> PAGE_BITS) + 1];
    for (int page = 0; page < pages.length; page++) {
      long from = (long) page << PAGE_BITS;
      long length = Math.min(size - from, (1L << PAGE_BITS) + OVERLAP);
      pages[page] = file.map(mode, start + from, length).order(order);
    }
  }

  public static Mapped readOnly(FileChannel file, long start, long size, ByteOrder order)
      throws IOException {
    return new Mapped(file, FileChannel.MapMode.READ_ONLY, start, size, order);
  }

  public long size() {
    return size;
  }

  public int u1(long at) {
    return pages[(int) (at >>> PAGE_BITS)].get((int) at & PAGE_MASK) & 0xFF;
  }

  public int u2(long at) {
    return pages[(int) (at >>> PAGE_BITS)].getChar((int) at & PAGE_MASK);
  }

  public long u4(long at) {
    return s4(at) & 0xFFFF_FFFFL;
  }

  public int s4(long at) {
    return pages[(int) (at >>> PAGE_BITS)].getInt((int) at & PAGE_MASK);
  }

  public long s8(long at) {
    return pages[(int) (at >>> PAGE_BITS)].getLong((int) at & PAGE_MASK);
  }

  /** Reads this as an array of ints. */
  public int intAt(long index) {
    return s4(index * Integer.BYTES);
  }

  /** Reads this as an array of longs. */
  public long longAt(long index) {
    return s8(index * Long.BYTES);
  }

  public long[] toLongs() {
    long[] all = new long[Math.toIntExact(size / Long.BYTES)];
    copy(0, all, all.length);
    return all;
  }

  /** Reads ints from an index on. A loop over the copy is fast long before one over this is. */
  public void copy(long from, int[] into, int length) {
    IntBuffer copy = IntBuffer.wrap(into);
    forEachPiece(
        from * Integer.BYTES,
        (long) length * Integer.BYTES,
        piece -> copy.put(piece.asIntBuffer()));
  }

  public void copy(long from, long[] into, int length) {
    LongBuffer copy = LongBuffer.wrap(into);
    forEachPiece(
        from * Long.BYTES, (long) length * Long.BYTES, piece -> copy.put(piece.asLongBuffer()));
  }

  public byte[] bytes(long at, int length) {
    byte[] copy = new byte[length];
    copyBytes(at, copy, 0, length);
    return copy;
  }

  public void copyBytes(long from, byte[] into, int offset, int length) {
    for (int done = 0; done < length; ) {
      int start = (int) (from + done) & PAGE_MASK;
      int piece = Math.min(length - done, (1 << PAGE_BITS) - start);
      pages[(int) ((from + done) >>> PAGE_BITS)].get(start, into, offset + done, piece);
      done += piece;
    }
  }

  /** Hands over a range without copying it. */
  public void forEachPiece(long start, long length, Consumer<ByteBuffer> action) {
    for (long at = start; at < start + length; ) {
      ByteBuffer page = pages[(int) (at >>> PAGE_BITS)];
      int offset = (int) at & PAGE_MASK;
      int piece = (int) Math.min(start + length - at, (1L << PAGE_BITS) - offset);
      action.accept(page.slice(offset, piece).order(page.order()));
      at += piece;
    }
  }

  /** Takes some ints of an array, which it may change. */
  public interface IntBlock {
    void accept(int[] values, int length);
  }

  /** Hands over a range of ints in blocks of an even length, which is faster than one by one. */
  public void forEachIntBlock(long from, long to, IntBlock action) {
    int[] block = new int[(int) Math.min(BLOCK_INTS, to - from)];
    for (long at = from; at < to; at += block.length) {
      int length = (int) Math.min(block.length, to - at);
      copy(at, block, length);
      action.accept(block, length);
    }
  }

  void setIntAt(long index, int value) {
    long at = index * Integer.BYTES;
    pages[(int) (at >>> PAGE_BITS)].putInt((int) at & PAGE_MASK, value);
  }
}
