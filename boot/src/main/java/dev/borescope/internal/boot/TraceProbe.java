package dev.borescope.internal.boot;

import org.jspecify.annotations.Nullable;

/**
 * What traced code calls. A record is built in steps: {@link #begin} or {@link #point} gives a
 * token, each value passes it on, and {@link #commit} gives the token for the exit. A null token
 * makes every step do nothing. Nothing that goes wrong behind a probe reaches the application.
 */
public abstract class TraceProbe {
  private static volatile @Nullable TraceProbe forMethods;
  private static volatile @Nullable TraceProbe forPoints;

  // A probe reads these just after one of those, so afresh. More volatile reads would slow it.
  private static int firstMethod;
  private static boolean masksAll;

  /** Roughly how many events were lost for want of stack or heap. */
  public static long failures;

  /** A record that is being built, and then a call in progress. */
  public abstract static class Token {
    protected Token() {}

    /** The type is a letter of a descriptor. */
    public void onNumber(long bits, char type) {}

    public void onObject(@Nullable Object value) {}

    public @Nullable Token onCommit() {
      return this;
    }

    /**
     * The type is V for no result, L for an object, T for what was thrown, and otherwise a
     * number's.
     */
    public abstract void onExit(char type, long bits, @Nullable Object object);

    public void onDelegate(int constructor) {}

    public void onWatched(boolean masked) {}
  }

  protected TraceProbe() {}

  protected abstract @Nullable Token onBegin(int method, @Nullable Object receiver);

  protected abstract @Nullable Token onPoint(int tracepoint);

  protected abstract void onThrowable(Throwable created);

  /** Null switches either off, which leaves a probe one load and one branch. */
  public static void install(@Nullable TraceProbe methods, @Nullable TraceProbe points) {
    forMethods = methods;
    forPoints = points;
  }

  /** Makes the probes of lower numbers do nothing, for classes that could not be rid of them. */
  public static void ignoreMethodsBelow(int method) {
    firstMethod = method;
  }

  /** Has every method treated as if a mask named it. {@code probe_calls.c} can too. */
  public static void maskAll(boolean on) {
    masksAll = on;
  }

  public static @Nullable Object begin(int method, @Nullable Object receiver) {
    TraceProbe probe = forMethods;
    try {
      if (probe == null || method < firstMethod) {
        return null;
      }
      Token token = probe.onBegin(method, receiver);
      return masksAll ? watched(token, true) : token;
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      failures++;
      return null;
    }
  }

  public static @Nullable Object point(int tracepoint) {
    TraceProbe probe = forPoints;
    try {
      return probe == null ? null : probe.onPoint(tracepoint);
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      failures++;
      return null;
    }
  }

  /** Follows {@link #begin} in a method that a trigger or a mask names. */
  public static @Nullable Object watched(@Nullable Object token, boolean masked) {
    try {
      if (token != null) {
        ((Token) token).onWatched(masked || masksAll);
      }
      return token;
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      failures++;
      return null;
    }
  }

  public static @Nullable Object value(@Nullable Object token, int value) {
    return token == null ? null : number(token, value, 'I');
  }

  public static @Nullable Object value(@Nullable Object token, long value) {
    return token == null ? null : number(token, value, 'J');
  }

  public static @Nullable Object value(@Nullable Object token, double value) {
    return token == null ? null : number(token, Double.doubleToRawLongBits(value), 'D');
  }

  public static @Nullable Object value(@Nullable Object token, @Nullable Object value) {
    try {
      if (token != null) {
        ((Token) token).onObject(value);
      }
      return token;
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      failures++;
      return null;
    }
  }

  public static @Nullable Object commit(@Nullable Object token) {
    try {
      return token == null ? null : ((Token) token).onCommit();
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      failures++;
      return null;
    }
  }

  public static void exit(@Nullable Object token) {
    if (token != null) {
      leave(token, 'V', 0, null);
    }
  }

  public static void exit(@Nullable Object token, long result) {
    if (token != null) {
      leave(token, 'J', result, null);
    }
  }

  public static void exit(@Nullable Object token, double result) {
    if (token != null) {
      leave(token, 'D', Double.doubleToRawLongBits(result), null);
    }
  }

  public static void exit(@Nullable Object token, @Nullable Object result) {
    if (token != null) {
      leave(token, 'L', 0, result);
    }
  }

  public static void thrown(@Nullable Object token, @Nullable Object throwable) {
    if (token != null) {
      leave(token, 'T', 0, throwable);
    }
  }

  /** Comes before {@code super()} or {@code this()} with its target, and after it with -1. */
  public static void delegate(@Nullable Object token, int constructor) {
    try {
      if (token != null) {
        ((Token) token).onDelegate(constructor);
      }
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      failures++;
    }
  }

  /** Ends each constructor of {@link Throwable}. */
  public static void created(Throwable throwable) {
    TraceProbe probe = forPoints;
    try {
      if (probe != null) {
        probe.onThrowable(throwable);
      }
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      failures++;
    }
  }

  private static @Nullable Object number(Object token, long bits, char type) {
    try {
      ((Token) token).onNumber(bits, type);
      return token;
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      failures++;
      return null;
    }
  }

  private static void leave(Object token, char type, long bits, @Nullable Object object) {
    try {
      ((Token) token).onExit(type, bits, object);
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      // The caller's exit ends this call too.
      failures++;
    }
  }
}
