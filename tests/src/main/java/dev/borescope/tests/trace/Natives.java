package dev.borescope.tests.trace;

import dev.borescope.trace.Trace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** Calls native methods of its own and of the JDK, once and then again for each byte of input. */
public final class Natives {
  private Natives() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    System.load(arguments[0]);
    do {
      System.out.println(
          mix((byte) -1, 0.5f, (short) -300, 'A', 0.25, 5, 1L << 40, true, 7, -8, 9, "four"));
      System.out.println(new Natives().half(3));
      System.out.println(callBack("hunter2".toCharArray()).length);
      try {
        fail();
      } catch (IllegalStateException expected) {
        System.out.println(expected.getMessage());
      }
      send("GET /\r\nkey=sk_live_1".getBytes(StandardCharsets.UTF_8), new char[100]);
      Runtime.getRuntime().gc();
      Thread.sleep(2);
      System.out.println("done");
    } while (arguments.length > 1 && System.in.read() >= 0);
  }

  /** Masks a native method for which no wrapper is left. */
  public static final class Crowded {
    private Crowded() {}

    public static void main(String[] arguments) {
      System.load(arguments[0]);
      useUpWrappers();
      new Natives().half(3);
      length("at once".toCharArray());
      Trace.set("mask=*/Natives.half");
      length("hunter2".toCharArray());
    }
  }

  static int length(char[] secret) {
    return secret.length;
  }

  static void send(byte[] request, char[] buffer) {}

  private static native double mix(
      byte a,
      float b,
      short c,
      char d,
      double e,
      int f,
      long g,
      boolean h,
      int i,
      int j,
      long k,
      String l);

  private native float half(float value);

  private static native char[] callBack(char[] secret);

  private static native void fail();

  private static native void useUpWrappers();
}
