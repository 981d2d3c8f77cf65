package dev.borescope.tests.workloads;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import java.util.zip.Deflater;

/**
 * Spends its time where stack walkers fail: in prologues, dispatch stubs, adapters, intrinsics and
 * native code. Each task is a method that {@code main} reaches through {@link Burn#repeating}. Run
 * it with {@link #NO_INLINING}.
 *
 * <p>Usage: AwkwardCode MILLISECONDS_PER_TASK
 */
public final class AwkwardCode {
  public static final String NO_INLINING = "-XX:CompileCommand=dontinline,*AwkwardCode::tiny*";

  /** Keeps one callee in the interpreter, so that its compiled caller goes through adapters. */
  public static final String NO_COMPILING = "-XX:CompileCommand=exclude,*AwkwardCode::slow*";

  private static final int ROUNDS = 100_000;
  private static final byte[] SOURCE = new byte[1 << 16];
  private static final byte[] TARGET = new byte[1 << 17];
  private static final LongUnaryOperator[] OPERATORS = {x -> x + 1, x -> x ^ 5, x -> -x, x -> ~x};

  @SuppressWarnings("StaticAssignmentOfThrowable") // So that the time goes to unwinding.
  private static final RuntimeException PROBLEM = new IllegalStateException();

  private AwkwardCode() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    long millis = Long.parseLong(args[0]);
    new Random(1).nextBytes(SOURCE);
    MethodHandle handle =
        MethodHandles.lookup()
            .findStatic(
                AwkwardCode.class, "tinyLeaf", MethodType.methodType(long.class, long.class));
    Burn.repeating(millis, AwkwardCode::smallCalls);
    Burn.repeating(millis, AwkwardCode::megamorphicCalls);
    Burn.repeating(millis, AwkwardCode::adaptedCalls);
    Burn.repeating(millis, () -> handleCalls(handle));
    Burn.repeating(millis, AwkwardCode::arrayCopies);
    Burn.repeating(millis, AwkwardCode::clockReads);
    Burn.repeating(millis, AwkwardCode::compression);
    Burn.repeating(millis, AwkwardCode::throwing);
  }

  static void smallCalls() {
    long x = 0;
    for (int round = 0; round < ROUNDS; round++) {
      x = tinyMiddle(x);
    }
    Burn.sink = x;
  }

  static long tinyMiddle(long x) {
    return tinyLeaf(x) + 1;
  }

  static long tinyLeaf(long x) {
    return x + 3;
  }

  static void megamorphicCalls() {
    long x = 0;
    for (int round = 0; round < ROUNDS; round++) {
      x = OPERATORS[round % OPERATORS.length].applyAsLong(x);
    }
    Burn.sink = x;
  }

  static void adaptedCalls() {
    long x = 0;
    for (int round = 0; round < ROUNDS; round++) {
      x = slowMiddle(x, 1, 2, 3, 4, 5, 6, 7);
    }
    Burn.sink = x;
  }

  /** Has more arguments than there are registers for, as has its callee. */
  static long slowMiddle(long x, int a, int b, int c, int d, int e, int f, int g) {
    return tinyWide(x, a, b, c, d, e, f, g);
  }

  static long tinyWide(long x, int a, int b, int c, int d, int e, int f, int g) {
    return x + a + b + c + d + e + f + g;
  }

  static void handleCalls(MethodHandle handle) {
    long x = 0;
    try {
      for (int round = 0; round < ROUNDS; round++) {
        x = (long) handle.invokeExact(x);
      }
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
    Burn.sink = x;
  }

  static void arrayCopies() {
    for (int round = 0; round < 1_000; round++) {
      System.arraycopy(SOURCE, 0, TARGET, round, SOURCE.length - round);
    }
  }

  static void clockReads() {
    for (int round = 0; round < ROUNDS; round++) {
      Burn.sink = System.nanoTime();
    }
  }

  static void compression() {
    Deflater deflater = new Deflater();
    deflater.setInput(SOURCE);
    deflater.finish();
    Burn.sink = deflater.deflate(TARGET);
    deflater.end();
  }

  static void throwing() {
    for (int round = 0; round < ROUNDS / 10; round++) {
      try {
        tinyThrow();
      } catch (IllegalStateException e) {
        Burn.sink = round;
      }
    }
  }

  static void tinyThrow() {
    throw PROBLEM;
  }
}
