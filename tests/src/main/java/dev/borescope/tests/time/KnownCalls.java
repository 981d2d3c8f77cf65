package dev.borescope.tests.time;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/** Makes calls of every awkward shape, a known number of times. Only {@link Timed} is timed. */
public final class KnownCalls {
  public static final int HOT_CALLS = 3_000_000;
  public static final int ROUNDS = 1000;

  private static int caught;

  private KnownCalls() {}

  public static void main(String[] arguments) {
    long sum = 0;
    for (int index = 0; index < HOT_CALLS; index++) {
      sum += Timed.hot(index, 0.5);
    }
    Supplier<String> bridged = new Timed.Source();
    for (int round = 0; round < ROUNDS; round++) {
      expect(IllegalStateException.class, () -> Timed.passesOn(2));
      expect(IllegalStateException.class, () -> new Timed.Child(-1));
      expect(IllegalStateException.class, () -> new Timed.Child(Timed.FAILS_IN_ARGUMENT));
      // The JDK's constructor throws, and no timed method is there to see it.
      expect(IllegalArgumentException.class, () -> new Timed.Sized(-1));
      sum += Timed.afterFailure();
      sum += new Timed.Child(1).size + new Timed.Filled(List.of(1, 2)).size();
      sum += Timed.withLambda(round) + bridged.get().length() + Timed.locked();
    }
    sum += Timed.fibonacci(15);
    System.out.println(sum + " " + caught);
  }

  private static void expect(Class<?> type, Supplier<?> action) {
    try {
      throw new AssertionError("returned " + action.get());
    } catch (RuntimeException e) {
      caught += e.getClass() == type ? 1 : 0;
    }
  }

  static final class Timed {
    static final int FAILS_IN_ARGUMENT = 99;
    private static final Object LOCK = new Object();

    private Timed() {}

    static long hot(long number, double scale) {
      return (long) (number * scale);
    }

    static int passesOn(int levels) {
      return levels == 0 ? fails() : passesOn(levels - 1);
    }

    static int fails() {
      throw new IllegalStateException();
    }

    static int afterFailure() {
      return 1;
    }

    static int fibonacci(int n) {
      return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static int withLambda(int number) {
      IntUnaryOperator twice = x -> 2 * x;
      return twice.applyAsInt(twice.applyAsInt(number));
    }

    static synchronized int locked() {
      synchronized (LOCK) {
        try {
          return fails();
        } catch (IllegalStateException e) {
          return afterFailure();
        }
      }
    }

    static class Parent {
      final int size;

      Parent(Argument argument) {
        size = argument.value < 0 ? fails() : argument.value;
      }
    }

    static final class Child extends Parent {
      Child(int value) {
        super(new Argument(value == FAILS_IN_ARGUMENT ? fails() : value));
      }
    }

    record Argument(int value) {}

    static final class Sized extends ArrayList<String> {
      Sized(int capacity) {
        super(capacity);
      }
    }

    /** Its superclass's constructor has no probes, and calls back. */
    static final class Filled extends HashSet<Integer> {
      Filled(Collection<Integer> numbers) {
        super(numbers);
      }

      @Override
      public boolean add(Integer number) {
        return super.add(number);
      }
    }

    static final class Source implements Supplier<String> {
      @Override
      public String get() {
        return "text";
      }
    }
  }
}
