package dev.borescope.examples;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.InetAddress;
import java.net.ServerSocket;

/**
 * Spends CPU in three inlinable leaves and prints the share that each really took.
 *
 * <p>The leaves hold no safepoint poll, so a sampler that waits for safepoints blames their
 * callers. A second thread sits in accept(): RUNNABLE to the JVM, yet it uses no CPU.
 *
 * <p>Usage: KnownSplit [seconds]
 */
public final class KnownSplit {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  static volatile long sink;

  static long alpha(long x) {
    x ^= x << 13;
    x ^= x >>> 7;
    x ^= x << 17;
    return x * x + x / 1_000_003;
  }

  static long beta(long x) {
    x ^= x << 11;
    x ^= x >>> 5;
    x ^= x << 19;
    return x * x + x / 1_000_033;
  }

  static long gamma(long x) {
    x ^= x << 9;
    x ^= x >>> 3;
    x ^= x << 21;
    return x * x + x / 1_000_037;
  }

  static long runAlpha(long x, long n) {
    for (long i = 0; i < n; i++) x = alpha(x) | 1;
    return x;
  }

  static long runBeta(long x, long n) {
    for (long i = 0; i < n; i++) x = beta(x) | 1;
    return x;
  }

  static long runGamma(long x, long n) {
    for (long i = 0; i < n; i++) x = gamma(x) | 1;
    return x;
  }

  static void idleInAccept() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      socket.accept();
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }

  public static void main(String[] args) {
    Thread idle = new Thread(KnownSplit::idleInAccept, "idle-acceptor");
    idle.setDaemon(true);
    idle.start();

    double seconds = args.length > 0 ? Double.parseDouble(args[0]) : 5;
    long alpha = 0, beta = 0, gamma = 0, x = 42;
    while (alpha + beta + gamma < seconds * 1e9) {
      long t0 = THREADS.getCurrentThreadCpuTime();
      x = runAlpha(x, 600_000);
      long t1 = THREADS.getCurrentThreadCpuTime();
      x = runBeta(x, 300_000);
      long t2 = THREADS.getCurrentThreadCpuTime();
      x = runGamma(x, 100_000);
      long t3 = THREADS.getCurrentThreadCpuTime();
      alpha += t1 - t0;
      beta += t2 - t1;
      gamma += t3 - t2;
    }
    sink = x;
    long total = alpha + beta + gamma;
    System.out.println("truth alpha " + Math.round(100.0 * alpha / total));
    System.out.println("truth beta " + Math.round(100.0 * beta / total));
    System.out.println("truth gamma " + Math.round(100.0 * gamma / total));
  }
}
