package dev.borescope.benchmarks.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.ThreadMXBean;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * For each line of its input, calls one small method in rounds. It prints the line, then the best
 * round's CPU nanoseconds and bytes a call.
 */
public final class Payments {
  private static final long MEASURING_CPU_NANOS = 1_500_000_000;
  private static final int CALLS = 50_000;
  private static final Order[] ORDERS = new Order[64];

  static volatile long sink;

  public record Customer(String country) {}

  public record Order(
      long cents, Customer customer, List<String> lines, Map<String, String> tags) {}

  /** Apart from the loops, since a class is not changed under a busy one. */
  public static final class Till {
    private Till() {}

    public static long pay(Order order, int step) {
      return order.cents * 31 + step;
    }
  }

  private Payments() {}

  public static void main(String[] arguments) throws IOException {
    for (int index = 0; index < ORDERS.length; index++) {
      Customer customer = new Customer(index % 2 == 0 ? "NO" : "AU");
      ORDERS[index] =
          new Order(
              index,
              customer,
              new ArrayList<>(List.of("pen", "ink")),
              new HashMap<>(Map.of("tier", "iron", "shop", "web")));
    }
    sink = round();
    System.out.println("ready");
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = lines.readLine()) != null; ) {
      if (line.equals("match")) {
        sink =
            Till.pay(
                new Order(-1, new Customer("NZ"), List.of("gold"), Map.of("tier", "gold")), -1);
        continue;
      }
      long best = Long.MAX_VALUE;
      long bytes = 0;
      for (long spent = 0; spent < MEASURING_CPU_NANOS; ) {
        bytes = threads.getCurrentThreadAllocatedBytes();
        long start = threads.getCurrentThreadCpuTime();
        sink = round();
        long nanos = threads.getCurrentThreadCpuTime() - start;
        bytes = threads.getCurrentThreadAllocatedBytes() - bytes;
        best = Math.min(best, nanos);
        spent += nanos;
      }
      System.out.println(
          line + " " + (double) best / CALLS + " " + (double) bytes / CALLS + " measured");
    }
  }

  private static long round() {
    long sum = 0;
    for (int step = 0; step < CALLS; step++) {
      sum += Till.pay(ORDERS[step % ORDERS.length], step);
    }
    return sum;
  }
}
