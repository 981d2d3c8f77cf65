package dev.borescope.tests.workloads;

/** Makes a few exceptions, and then a storm of two kinds on two threads. It catches them all. */
public final class Throwing {
  public static final int FEW = 37;
  public static final int STORM = 300_000;

  private Throwing() {}

  /** It has no stack trace, so nothing fills one in. */
  public static final class Quiet extends RuntimeException {
    Quiet() {
      this("quiet");
    }

    Quiet(String message) {
      super(message, null, false, false);
    }
  }

  /** Makes short storms, with a calm after each. */
  public static final class Gusts {
    public static final int COUNT = 6;
    public static final int EACH = 2_000_000;

    private Gusts() {}

    public static void main(String[] arguments) throws InterruptedException {
      for (int gust = 0; gust < COUNT; gust++) {
        for (int count = 0; count < EACH; count++) {
          Burn.sink = new Quiet().getClass().getModifiers();
        }
        Thread.sleep(1200);
      }
    }
  }

  /** Its own constructor is where the exception is made. */
  private static final class Picky {
    Picky() {
      throw new IllegalStateException();
    }
  }

  public static void main(String[] arguments) throws InterruptedException {
    for (int count = 0; count < FEW; count++) {
      swallow(Picky::new);
    }
    Thread other = new Thread(Throwing::storm);
    other.start();
    storm();
    other.join();
  }

  private static void storm() {
    for (int count = 0; count < STORM / 2; count++) {
      swallow(count % 4 == 0 ? Throwing::hush : Throwing::parse);
    }
  }

  private static void parse() {
    System.out.println(Integer.parseInt("x"));
  }

  private static void hush() {
    throw new Quiet();
  }

  private static void swallow(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException expected) {
      // As many applications do.
    }
  }
}
