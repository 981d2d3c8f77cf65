package dev.borescope.benchmarks.jvmti;

import static dev.borescope.jvmti.Capability.GENERATE_BREAKPOINT_EVENTS;

import dev.borescope.jvmti.DirectEvent.MethodEntry;
import dev.borescope.jvmti.DirectEvent.VmInit;
import dev.borescope.jvmti.Heap;
import dev.borescope.jvmti.Heap.ClassTotal;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiAgent;
import dev.borescope.jvmti.Location;
import dev.borescope.jvmti.Stacks;
import dev.borescope.jvmti.Subscription;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The agent that times the API and its {@link Peer} in alternate rounds in one JVM, and prints a
 * table row of medians for each measure. Both sides must return the same count of work done.
 */
public final class Contest implements JvmtiAgent {
  private static final int WARM_UP_ROUNDS = 4;
  private static final int ROUNDS = 11;
  private static final int FRAMES = 64;
  private static final int OBJECTS = 10_000_000;

  /** Keeps the JIT from optimising away what the API returns. */
  static @Nullable Object kept;

  private long events;
  private long nanos;

  private interface Side {
    long run(int times) throws Exception;
  }

  private record Item(int value) {}

  @Override
  public void start(Jvmti jvmti, String peerLibrary) {
    System.load(peerLibrary);
    jvmti.relinquishCapabilities(GENERATE_BREAKPOINT_EVENTS);
    jvmti.events().subscribe(VmInit.class, event -> new Thread(() -> runAll(jvmti)).start());
  }

  private void runAll(Jvmti jvmti) {
    try {
      Heap heap = jvmti.heap();
      compare(
          "a simple call, `GetObjectSize`",
          2_000_000,
          timed(times -> Peer.sizes(this, times)),
          timed(times -> sizes(heap, times)));
      compare(
          "a stack trace of 64 frames",
          10_000,
          timed(times -> nested(FRAMES, Peer::traces, times)),
          timed(times -> nested(FRAMES, count -> traces(jvmti.stacks(), count), times)));
      compare(
          "an event: breakpoint",
          100_000,
          times -> eventsInC(true, times),
          times -> eventsInJava(jvmti, true, times));
      compare(
          "an event: method entry",
          10_000,
          times -> eventsInC(false, times),
          times -> eventsInJava(jvmti, false, times));
      kept = IntStream.range(0, OBJECTS).mapToObj(Item::new).toArray();
      heap.collectGarbage();
      compare(
          "a histogram of 10 million objects",
          1,
          timed(once -> Peer.histogram(Item.class)),
          timed(
              once ->
                  heap.histogram().stream()
                      .filter(row -> row.type() == Item.class)
                      .mapToLong(ClassTotal::count)
                      .sum()));
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private long sizes(Heap heap, int times) {
    long total = 0;
    for (int call = 0; call < times; call++) {
      total += heap.sizeOf(this);
    }
    return total;
  }

  private static long traces(Stacks stacks, int times) {
    long total = 0;
    for (int call = 0; call < times; call++) {
      List<Location> trace = stacks.trace(Thread.currentThread(), FRAMES);
      kept = trace;
      total += trace.size();
    }
    return total;
  }

  private static long nested(int depth, Side side, int times) throws Exception {
    return depth == 0 ? side.run(times) : nested(depth - 1, side, times);
  }

  private static void target() {}

  /** Each call causes one event. The few others round away when the count is divided. */
  private void callTarget(int times) {
    long start = System.nanoTime();
    for (int call = 0; call < times; call++) {
      target();
    }
    nanos = System.nanoTime() - start;
  }

  private long eventsInC(boolean breakpoint, int times) throws Exception {
    Object method = Contest.class.getDeclaredMethod("target");
    Peer.listen(method, breakpoint, true);
    callTarget(times);
    return Peer.listen(method, breakpoint, false) / times;
  }

  private long eventsInJava(Jvmti jvmti, boolean breakpoint, int times) {
    jvmti.addCapabilities(GENERATE_BREAKPOINT_EVENTS);
    events = 0;
    Subscription subscription =
        breakpoint
            ? jvmti
                .events()
                .breakpoint(
                    jvmti.classes().method(Contest.class, "target").start(), event -> events++)
            : jvmti
                .events()
                .subscribe(MethodEntry.class, Thread.currentThread(), event -> events++);
    callTarget(times);
    subscription.close();
    jvmti.relinquishCapabilities(GENERATE_BREAKPOINT_EVENTS);
    return events / times;
  }

  private Side timed(Side side) {
    return times -> {
      long start = System.nanoTime();
      long work = side.run(times);
      nanos = System.nanoTime() - start;
      return work;
    };
  }

  private void compare(String measure, int times, Side c, Side java) throws Exception {
    double[] inC = new double[ROUNDS];
    double[] inJava = new double[ROUNDS];
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      long work = c.run(times);
      inC[Math.max(0, round)] = (double) nanos / times;
      if (java.run(times) != work || work == 0) {
        throw new IllegalStateException("the two sides of '" + measure + "' did different work");
      }
      inJava[Math.max(0, round)] = (double) nanos / times;
    }
    Arrays.sort(inC);
    Arrays.sort(inJava);
    double base = inC[ROUNDS / 2];
    double ours = inJava[ROUNDS / 2];
    System.out.printf(
        Locale.ROOT,
        "| %s | %d | %s | %s | %s | %.2f |%n",
        measure,
        Runtime.version().feature(),
        time(base),
        time(ours),
        time(ours - base),
        ours / base);
  }

  private static String time(double nanos) {
    return Math.abs(nanos) < 1e5
        ? String.format(Locale.ROOT, "%,.0f ns", nanos)
        : String.format(Locale.ROOT, "%,.1f ms", nanos / 1e6);
  }
}
