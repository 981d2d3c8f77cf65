package dev.borescope.internal.heap.dump;

/** Counts and sizes by type, or by any other small number. */
public final class Histogram {
  private static final int WIDTH = 3;

  private final long[] cells;

  public Histogram(int size) {
    this(new long[WIDTH * size]);
  }

  /** Takes what {@link #cells} gave. */
  public Histogram(long[] cells) {
    this.cells = cells;
  }

  public long[] cells() {
    return cells;
  }

  public int size() {
    return cells.length / WIDTH;
  }

  public void add(int key, long count, long shallow) {
    cells[WIDTH * key] += count;
    cells[WIDTH * key + 1] += shallow;
  }

  public void addRetained(int key, long retained) {
    cells[WIDTH * key + 2] += retained;
  }

  public long count(int key) {
    return cells[WIDTH * key];
  }

  public long shallow(int key) {
    return cells[WIDTH * key + 1];
  }

  public long retained(int key) {
    return cells[WIDTH * key + 2];
  }
}
