package dev.borescope.internal.heap.store;

import java.util.Arrays;

/** An array with an int for each object, on the Java heap or in a file. */
public abstract sealed class Ints {
  private Ints() {}

  public static Ints in(Mapped file) {
    return new InFile(file);
  }

  static Ints onHeap(int length) {
    return new OnHeap(new int[length]);
  }

  public abstract int length();

  public abstract int get(int index);

  public abstract void set(int index, int value);

  public abstract void clear();

  public abstract void writeTo(Output out);

  private static final class OnHeap extends Ints {
    private final int[] values;

    OnHeap(int[] values) {
      this.values = values;
    }

    @Override
    public int length() {
      return values.length;
    }

    @Override
    public int get(int index) {
      return values[index];
    }

    @Override
    public void set(int index, int value) {
      values[index] = value;
    }

    @Override
    public void clear() {
      Arrays.fill(values, 0);
    }

    @Override
    public void writeTo(Output out) {
      out.putInts(values, values.length);
    }
  }

  private static final class InFile extends Ints {
    private final Mapped file;

    InFile(Mapped file) {
      this.file = file;
    }

    @Override
    public int length() {
      return (int) (file.size() / Integer.BYTES);
    }

    @Override
    public int get(int index) {
      return file.intAt(index);
    }

    @Override
    public void set(int index, int value) {
      file.setIntAt(index, value);
    }

    @Override
    public void clear() {
      for (int index = 0; index < length(); index++) {
        set(index, 0);
      }
    }

    @Override
    public void writeTo(Output out) {
      out.putBytes(file, 0, file.size());
    }
  }
}
