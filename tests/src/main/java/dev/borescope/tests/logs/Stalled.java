package dev.borescope.tests.logs;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Has two deadlocks, a thread that reads a silent socket while another waits for its monitor, one
 * that awaits a result, one that spins, and idle ones. Prints "ready", and exits at the end of its
 * input. The source keeps to Java 8.
 */
public final class Stalled {
  static volatile long sink;

  private Stalled() {}

  public static void main(String[] args) throws Exception {
    Object first = new Object();
    Object second = new Object();
    CountDownLatch monitors = new CountDownLatch(2);
    Thread one = start("monitor-a", () -> enter(first, monitors, second));
    settle(start("monitor-b", () -> enter(second, monitors, first)), "enter");
    settle(one, "enter");

    Lock left = new ReentrantLock();
    Lock right = new ReentrantLock();
    CountDownLatch locks = new CountDownLatch(2);
    // Only the JVM's report of this deadlock names its holders, and by their names alone.
    one = start("twin", () -> lock(left, locks, right));
    settle(start("twin", () -> lock(right, locks, left)), "park");
    settle(one, "park");

    Object ledger = new Object();
    ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    settle(start("reader", () -> read(ledger, silent)), "(socketRead0|read0)");
    settle(start("behind", () -> read(ledger, silent)), "read");
    settle(start("awaiter", () -> new CompletableFuture<String>().get()), "park");
    settle(start("consumer", () -> new LinkedBlockingQueue<String>().take()), "park");
    ServerSocket unused = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    settle(start("acceptor", () -> unused.accept()), "(socketAccept|accept)");
    start("spinner", Stalled::spin);
    System.out.println("ready");
    while (System.in.read() >= 0) {
      sink = 0;
    }
  }

  private static Object enter(Object own, CountDownLatch both, Object other) {
    synchronized (own) {
      meet(both);
      synchronized (other) {
        return other;
      }
    }
  }

  @SuppressWarnings("LockNotBeforeTry") // They are never let go.
  private static Object lock(Lock own, CountDownLatch both, Lock other) {
    own.lock();
    meet(both);
    other.lock();
    return other;
  }

  private static void meet(CountDownLatch both) {
    both.countDown();
    while (both.getCount() > 0) {
      sink = System.nanoTime() & Long.MAX_VALUE;
    }
  }

  private static int read(Object ledger, ServerSocket server) throws IOException {
    synchronized (ledger) {
      try (Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
        return socket.getInputStream().read();
      }
    }
  }

  private static Object spin() {
    for (long turn = 0; sink >= 0; turn++) {
      sink = turn;
    }
    return sink;
  }

  private static Thread start(String name, Callable<Object> task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.call();
              } catch (Exception e) {
                throw new IllegalStateException(e);
              }
            },
            name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Waits until a thread is in a method for good. */
  private static void settle(Thread thread, String method) throws InterruptedException {
    while (true) {
      StackTraceElement[] stack = thread.getStackTrace();
      if (stack.length > 0
          && stack[0].getMethodName().matches(method)
          && (thread.getState() == Thread.State.BLOCKED
              || (stack[0].isNativeMethod() && !stack[0].getClassName().contains("File")))) {
        return;
      }
      Thread.sleep(2);
    }
  }
}
