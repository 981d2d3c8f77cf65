package dev.borescope.benchmarks.incidents;

import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A scenario's load. The times that it sees show whether a program has its symptom. */
final class Clients implements AutoCloseable {
  private static final int BROWSER_PAUSE_MILLIS = 40;

  static {
    System.setProperty("http.maxConnections", "100");
  }

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, Queue<Long>> nanosByPath = new TreeMap<>();
  private final AtomicInteger numbers = new AtomicInteger();
  private volatile @Nullable IOException failure;

  void start(int port, Scenario scenario) {
    for (Load load : scenario.load()) {
      start(port, load.path(), load.clients(), load.pauseMillis());
    }
    start(port, "/products/#", scenario.browsers(), BROWSER_PAUSE_MILLIS);
  }

  void requireNoFailure() throws IOException {
    IOException seen = failure;
    if (seen != null) {
      throw new IOException("a request failed: " + seen, seen);
    }
  }

  /** A line for each path. */
  String summary() {
    StringBuilder text = new StringBuilder();
    nanosByPath.forEach(
        (path, nanos) -> {
          var millis = nanos.stream().mapToDouble(it -> it / 1e6).summaryStatistics();
          text.append(
              "%s: %d answers, in %.1f ms on average\n"
                  .formatted(path, millis.getCount(), millis.getAverage()));
        });
    return text.toString();
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private void start(int port, String path, int clients, int pauseMillis) {
    Queue<Long> nanos = new ConcurrentLinkedQueue<>();
    nanosByPath.put(path, nanos);
    for (int i = 0; i < clients; i++) {
      threads.execute(() -> repeat("http://127.0.0.1:" + port + path, pauseMillis, nanos));
    }
  }

  private void repeat(String address, int pauseMillis, Queue<Long> nanos) {
    try {
      while (true) {
        long start = System.nanoTime();
        URI uri = URI.create(address.replace("#", "" + numbers.incrementAndGet()));
        try (InputStream in = uri.toURL().openStream()) {
          in.transferTo(OutputStream.nullOutputStream());
        }
        nanos.add(System.nanoTime() - start);
        Thread.sleep(pauseMillis);
      }
    } catch (IOException e) {
      failure = e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
