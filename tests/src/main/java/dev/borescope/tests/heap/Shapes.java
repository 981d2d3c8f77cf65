package dev.borescope.tests.heap;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import javax.management.JMException;

/** Holds objects whose sizes depend on how fields are packed. Prints its histogram, and dumps. */
@SuppressWarnings({"NullAway", "unused"}) // The fields are there only to take room.
public final class Shapes {
  private static final List<Object> KEPT = new ArrayList<>();

  private Shapes() {}

  static class Empty {}

  static class OneByte {
    byte first;
  }

  static class OneLong {
    long wide;
  }

  static class FillsTheGap extends OneLong {
    short small;
    boolean flag;
  }

  static class SecondByte extends OneByte {
    byte second;
  }

  static class ThirdByte extends SecondByte {
    byte third;
    Object reference;
  }

  static class Mixed extends ThirdByte {
    double real;
    char letter;
    int number;
    Object another;
    float fraction;
  }

  static class OwnMap extends HashMap<String, String> {
    boolean flag;
  }

  static class OwnThread extends Thread {
    int number;
  }

  static class OwnLoader extends ClassLoader {
    byte first;
  }

  static class OwnError extends InternalError {
    long wide;
  }

  record Pair(Object left, byte right) {}

  public static void main(String[] arguments) throws IOException, JMException {
    for (int each = 0; each < 100; each++) {
      KEPT.addAll(
          List.of(new Empty(), new OneByte(), new OneLong(), new FillsTheGap(), new SecondByte()));
      KEPT.addAll(
          List.of(new ThirdByte(), new Mixed(), new OwnMap(), new OwnThread(), new OwnLoader()));
      KEPT.addAll(
          List.of(new OwnError(), new Pair(KEPT, (byte) 1), new Empty[each], new Pair[each][]));
    }
    System.out.println(Dumps.histogram());
    Dumps.take(arguments[0]);
  }
}
