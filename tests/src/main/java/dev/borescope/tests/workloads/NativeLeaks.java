package dev.borescope.tests.workloads;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;

/**
 * Holds known amounts outside the heap, each from a method of its own. It prints "ready", and does
 * a round for each byte of its input.
 *
 * <p>Usage: NativeLeaks LIBRARY
 */
public final class NativeLeaks {
  public static final int STEPS = 200;
  public static final int DIRECT_BYTES = 200_000;
  public static final int SMALL_BLOCKS = 2000;
  public static final int SMALL_BYTES = 200;
  public static final int MAPPED_PAGES = 64;

  private static final List<Object> KEPT = new ArrayList<>();

  private NativeLeaks() {}

  public static void main(String[] arguments) throws Exception {
    System.out.println("ready");
    for (int round = 1; System.in.read() >= 0; round++) {
      System.load(arguments[0]);
      List<Deflater> ended = new ArrayList<>();
      for (int step = 0; step < STEPS; step++) {
        direct();
        zip();
        ended.add(zipForAWhile());
        freeUnseen(SMALL_BLOCKS, SMALL_BYTES);
        leak(SMALL_BLOCKS, SMALL_BYTES);
        churn(20, 3000);
        trim(MAPPED_PAGES);
        leakOnOwnThread(DIRECT_BYTES);
        Thread.sleep(5);
      }
      ended.forEach(Deflater::end);
      freeByCallback();
      System.out.println("done " + round);
    }
  }

  private static void direct() {
    KEPT.add(ByteBuffer.allocateDirect(DIRECT_BYTES));
  }

  private static void zip() {
    KEPT.add(new Deflater());
  }

  private static Deflater zipForAWhile() {
    return new Deflater();
  }

  private static native void leak(int count, int size);

  private static native void churn(int count, int size);

  private static native void freeByCallback();

  private static native void freeUnseen(int count, int size);

  private static native void trim(int pages);

  private static native void leakOnOwnThread(int size);
}
