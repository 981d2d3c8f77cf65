package bookshop;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** The load: threads that mostly look at books, and also do what one fault needs. */
final class Visitors {
  private static final int THREADS = 6;
  private static final long THINKING_NANOS = Duration.ofMillis(10).toNanos();
  private static final int REQUESTS_BEFORE_CRASH = 1500;

  private final String site;
  private final String trouble;
  private final AtomicLong requests = new AtomicLong();
  private final AtomicLong slowestNanos = new AtomicLong();

  Visitors(String site, String trouble) {
    this.site = site;
    this.trouble = trouble;
  }

  void visit(Duration length) throws InterruptedException {
    for (int number = 1; number <= THREADS; number++) {
      Random random = new Random(number);
      Thread visitor = new Thread(() -> browse(random), "visitor-" + number);
      visitor.setDaemon(true);
      visitor.start();
    }
    Thread.sleep(length.toMillis());
    System.out.printf(
        "%d requests; the slowest took %d ms%n", requests.get(), slowestNanos.get() / 1_000_000);
  }

  private void browse(Random random) {
    while (true) {
      long start = System.nanoTime();
      try (InputStream page =
          URI.create(site + nextPath(random))
              .toURL()
              .openConnection(Proxy.NO_PROXY)
              .getInputStream()) {
        page.readAllBytes();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      slowestNanos.accumulateAndGet(System.nanoTime() - start, Math::max);
      LockSupport.parkNanos(THINKING_NANOS);
    }
  }

  private String nextPath(Random random) {
    long request = requests.incrementAndGet();
    int book = random.nextInt(Database.BOOKS);
    if (request % 2 == 1) {
      return "/book?id=" + book;
    }
    return switch (trouble) {
      case "slow" ->
          "/orders?id=" + (request % 400 == 100 ? Database.LIBRARY : random.nextInt(1000));
      case "convoy" -> "/price?id=" + book;
      case "leak" -> "/login?id=" + random.nextInt(1000);
      default -> "/cover?id=" + (request == REQUESTS_BEFORE_CRASH ? 9780000000002L : book);
    };
  }
}
