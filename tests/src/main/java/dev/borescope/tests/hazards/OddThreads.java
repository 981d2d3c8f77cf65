package dev.borescope.tests.hazards;

/**
 * Keeps an unusual thread blocked on a monitor for a while, and prints for how many nanoseconds.
 */
public final class OddThreads {
  private static final long HOLD_MILLIS = 2000;

  private OddThreads() {}

  /** None of its code may run for Borescope. */
  private static final class Touchy extends Thread {
    Touchy(Runnable task) {
      super(task, "touchy");
    }

    @Override
    public State getState() {
      System.err.println("getState was called");
      return State.TERMINATED;
    }
  }

  /** With the path of {@code attaching.c}'s library, the thread is one that JNI is attaching. */
  public static void main(String[] args) throws InterruptedException {
    // On JDK 17 a thread's constructor locks its group before the thread has an id.
    Object monitor = args.length > 0 ? Thread.currentThread().getThreadGroup() : new int[0];
    synchronized (monitor) {
      if (args.length > 0) {
        System.load(args[0]);
        attachAnother();
      } else {
        new Touchy(() -> enter(monitor)).start();
      }
      long start = System.nanoTime();
      Thread.sleep(HOLD_MILLIS);
      System.out.println(System.nanoTime() - start);
    }
  }

  private static void enter(Object monitor) {
    synchronized (monitor) {
      System.out.flush();
    }
  }

  private static native void attachAnother();
}
