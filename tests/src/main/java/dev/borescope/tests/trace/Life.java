package dev.borescope.tests.trace;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/**
 * Does once each thing that the JVM's own tracepoints show. Its sockets are its own, on loopback.
 */
public final class Life {
  /** Loaded by a loader of its own, compiled, and then dropped. */
  public static final class Passing {
    static int sum;

    static {
      for (int step = 0; step < 5000; step++) {
        add(step);
      }
    }

    private Passing() {}

    static void add(int step) {
      sum += step % 7;
    }
  }

  private Life() {}

  public static void main(String[] arguments) throws Exception {
    Thread.sleep(3);
    LockSupport.parkNanos("blocker", 1234);
    contend();
    useFiles();
    useSockets();
    ByteBuffer.allocateDirect(54_321).clear();
    System.loadLibrary("prefs");
    Thread doomed =
        new Thread(
            () -> {
              throw new ArithmeticException("doomed");
            },
            "doomed");
    doomed.setUncaughtExceptionHandler((thread, failure) -> {});
    doomed.start();
    doomed.join();
    WeakReference<?> loader = loadAndDrop();
    // Compiled code can hold its class until the event about it has been posted.
    for (int tries = 0; tries < 100 && !loader.refersTo(null); tries++) {
      Thread.sleep(20);
      System.gc();
    }
    // HotSpot reports an unloading from a thread of its own.
    Thread.sleep(700);
  }

  @SuppressWarnings("WaitNotInLoop")
  private static void contend() throws InterruptedException {
    Object monitor = new Life();
    Thread rival =
        new Thread(
            () -> {
              synchronized (monitor) {
                monitor.notifyAll();
              }
            },
            "rival");
    synchronized (monitor) {
      rival.start();
      while (rival.getState() != Thread.State.BLOCKED) {
        Thread.onSpinWait();
      }
      monitor.wait(60_000);
    }
    rival.join();
  }

  private static void useFiles() throws IOException {
    try (OutputStream out = new FileOutputStream("life.txt")) {
      out.write(new byte[77]);
    }
    Files.readAllBytes(Path.of("life.txt"));
    try (InputStream in = new FileInputStream("absent.txt")) {
      throw new AssertionError(in);
    } catch (IOException expected) {
      System.out.println("absent");
    }
  }

  private static void useSockets() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
        Socket served = server.accept()) {
      client.getOutputStream().write(new byte[33]);
      System.out.println(served.getInputStream().readNBytes(33).length);
    }
  }

  private static WeakReference<?> loadAndDrop() throws Exception {
    URL[] path = {Life.class.getProtectionDomain().getCodeSource().getLocation()};
    try (URLClassLoader loader = new URLClassLoader(path, null)) {
      Class.forName(Life.class.getName() + "$Passing", true, loader);
      return new WeakReference<>(loader);
    }
  }
}
