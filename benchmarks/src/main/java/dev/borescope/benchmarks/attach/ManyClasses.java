package dev.borescope.benchmarks.attach;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Loads 20,000 of the JDK's classes, then ticks every millisecond. For each byte of its input it
 * prints the longest gap between two ticks since the last, in nanoseconds: the pause that a request
 * would have seen.
 */
public final class ManyClasses {
  private static final int CLASSES = 20_000;
  private static final AtomicLong LONGEST_GAP = new AtomicLong();

  private ManyClasses() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Path modules = Path.of(URI.create("jrt:/java.base")).getParent();
    try (Stream<Path> files = Files.walk(modules)) {
      long loaded = files.filter(ManyClasses::load).limit(CLASSES).count();
      if (loaded < CLASSES) {
        throw new IllegalStateException("this JDK has only " + loaded + " classes");
      }
    }
    System.gc();
    // The compilers finish what the loading gave them.
    Thread.sleep(500);
    Thread ticker = new Thread(ManyClasses::tick);
    ticker.setDaemon(true);
    ticker.start();
    System.out.println("ready");
    while (System.in.read() >= 0) {
      System.out.println(LONGEST_GAP.getAndSet(0));
    }
  }

  private static boolean load(Path file) {
    if (!file.toString().endsWith(".class")) {
      return false;
    }
    String name = file.subpath(2, file.getNameCount()).toString().replace('/', '.');
    try {
      ClassLoader loader = ClassLoader.getSystemClassLoader();
      // Reflection links a class without running any of its code.
      return Class.forName(name.replaceFirst("\\.class$", ""), false, loader).getConstructors()
          != null;
    } catch (ClassNotFoundException | LinkageError e) {
      return false;
    }
  }

  private static void tick() {
    for (long before = System.nanoTime(); ; ) {
      LockSupport.parkNanos(1_000_000);
      long now = System.nanoTime();
      LONGEST_GAP.accumulateAndGet(now - before, Math::max);
      before = now;
    }
  }
}
