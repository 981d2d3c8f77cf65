package dev.borescope.tests.top;

import com.sun.net.httpserver.HttpServer;
import dev.borescope.tests.workloads.VirtualThreads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Has threads in known states, and one that works in a known method. It prints its server's port
 * and "ready", collects garbage for each byte of its input, and exits at the end of that.
 *
 * <p>Usage: Office CLERKS VIRTUAL_THREADS [idle]
 */
public final class Office {
  public static final String ODD_NAME = "odd\u001b]2;taken\u0007\u001b[2J\n\u6ce8\u6587";

  private static final Object LEDGER = new Object();
  private static final ReentrantLock SAFE = new ReentrantLock();

  static volatile long sink;

  private interface Task {
    void run() throws IOException, InterruptedException;
  }

  /** None of its code may run for Borescope. */
  private static final class Touchy extends Thread {
    Touchy(Runnable task) {
      super(task);
    }

    @Override
    public State getState() {
      System.out.println("getState was called");
      return State.RUNNABLE;
    }
  }

  private Office() {}

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    settle(start(Thread::new, "keeper", Office::keep), Thread.State.TIMED_WAITING);
    settle(start(Thread::new, "auditor", Office::audit), Thread.State.BLOCKED);
    settle(start(Thread::new, "cashier", SAFE::lock), Thread.State.WAITING);
    start(
        Thread::new,
        "porter",
        () -> new ServerSocket(0, 1, InetAddress.getLoopbackAddress()).accept());
    start(Touchy::new, ODD_NAME, Office::rest);
    for (int number = 1; number <= Integer.parseInt(args[0]); number++) {
      settle(start(Thread::new, "clerk-" + number, Office::rest), Thread.State.WAITING);
    }
    int virtual = Runtime.version().feature() >= 21 ? Integer.parseInt(args[1]) : 0;
    for (int number = 1; number <= virtual; number++) {
      settle(
          start(VirtualThreads.factory(), "visitor-" + number, Office::rest), Thread.State.WAITING);
    }
    if (args.length < 3) {
      start(Thread::new, "worker", Office::work);
    }
    HttpServer server = serve();
    System.out.println(server.getAddress().getPort() + "\nready");
    while (System.in.read() >= 0) {
      System.gc();
    }
    System.exit(0);
  }

  private static HttpServer serve() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Executors.newCachedThreadPool());
    server.createContext(
        "/",
        exchange -> {
          if (exchange.getRequestURI().getPath().equals("/stuck")) {
            rest();
          }
          exchange.sendResponseHeaders(500, -1);
          exchange.close();
        });
    server.start();
    return server;
  }

  private static void keep() throws InterruptedException {
    SAFE.lock();
    try {
      synchronized (LEDGER) {
        Thread.sleep(Long.MAX_VALUE);
      }
    } finally {
      SAFE.unlock();
    }
  }

  private static void audit() {
    synchronized (LEDGER) {
      sink++;
    }
  }

  private static void rest() {
    while (true) {
      LockSupport.park();
    }
  }

  private static void work() throws InterruptedException {
    while (true) {
      sink = calculate(sink);
      Thread.sleep(5);
    }
  }

  private static long calculate(long seed) {
    long value = seed;
    for (int round = 0; round < 3_000_000; round++) {
      value = value * 6364136223846793005L + (value >>> 7) + 1;
    }
    return value;
  }

  private static Thread start(ThreadFactory factory, String name, Task task) {
    Thread thread =
        factory.newThread(
            () -> {
              try {
                task.run();
              } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
              }
            });
    thread.setName(name);
    thread.start();
    return thread;
  }

  private static void settle(Thread thread, Thread.State state) {
    while (thread.getState() != state) {
      LockSupport.parkNanos(10_000);
    }
  }
}
