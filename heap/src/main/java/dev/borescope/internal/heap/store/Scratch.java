package dev.borescope.internal.heap.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Working arrays. They are on the Java heap while they fit in half of it, and in nameless files
 * after that, so the size of the heap changes only the speed.
 */
public final class Scratch {
  private final Path directory;
  private final List<Ints> free = new ArrayList<>();
  private long heapBudget;

  public Scratch(Path directory) {
    this(directory, unusedHeap() / 2);
  }

  public Scratch(Path directory, long heapBudget) {
    this.directory = directory;
    this.heapBudget = heapBudget;
  }

  /** Returns an array of zeros. */
  public Ints ints(int length) {
    Ints used = takeFree(length);
    if (used != null) {
      used.clear();
      return used;
    }
    long bytes = (long) length * Integer.BYTES;
    return spend(bytes) ? Ints.onHeap(length) : Ints.in(zeros(bytes));
  }

  /** The first touch of memory is slow, so the cores share it. */
  public Ints[] several(int count, int length) {
    Ints[] arrays = new Ints[count];
    Workers.run(count, at -> arrays[at] = ints(length));
    return arrays;
  }

  /** Lets arrays be handed out again. The collector would take them only once memory ran out. */
  public synchronized void release(Ints... arrays) {
    free.addAll(List.of(arrays));
  }

  /** For what is written once from start to end, and has no length that is known beforehand. */
  public Mapped written(Consumer<Output> content) {
    return file(FileChannel.MapMode.READ_ONLY, content);
  }

  private synchronized @Nullable Ints takeFree(int length) {
    for (int at = 0; at < free.size(); at++) {
      if (free.get(at).length() == length) {
        return free.remove(at);
      }
    }
    return null;
  }

  private synchronized boolean spend(long bytes) {
    boolean fits = bytes <= heapBudget;
    heapBudget -= fits ? bytes : 0;
    return fits;
  }

  /** They are really written: a store to a hole in a mapped file is fatal on a full disk. */
  private Mapped zeros(long bytes) {
    return file(FileChannel.MapMode.READ_WRITE, out -> out.putZeros(bytes));
  }

  private Mapped file(FileChannel.MapMode mode, Consumer<Output> content) {
    try (FileChannel file = PrivateFiles.nameless(directory)) {
      Output out = new Output(file, 0);
      content.accept(out);
      out.flush();
      return new Mapped(file, mode, 0, out.position(), ByteOrder.LITTLE_ENDIAN);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long unusedHeap() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
  }
}
