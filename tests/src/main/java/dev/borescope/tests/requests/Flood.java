package dev.borescope.tests.requests;

import com.sun.net.httpserver.HttpServer;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;

/**
 * A million distinct statements, through a driver that nobody knows, then many tasks, and as many
 * URLs as asked.
 */
public final class Flood {
  public static final int STATEMENTS = 1_000_000;

  public static final int SUBMITTERS = 4;
  public static final int TASKS_EACH = 200_000;
  private static final int BATCH = 200;

  private Flood() {}

  private static void submit() {
    ExecutorService pool = Executors.newSingleThreadExecutor(task -> new Thread(task, "flooded"));
    Runnable shared = () -> {};
    for (int batch = 0; batch < TASKS_EACH / BATCH; batch++) {
      for (int count = 1; count < BATCH; count++) {
        pool.execute(count % 2 == 0 ? shared : new FutureTask<>(shared, ""));
      }
      CompletableFuture.runAsync(shared, pool).join();
    }
  }

  public static void main(String[] arguments) throws Exception {
    Statement driver =
        (Statement)
            Proxy.newProxyInstance(
                Flood.class.getClassLoader(),
                new Class<?>[] {Statement.class},
                (self, method, given) -> false);
    for (int number = 0; number < STATEMENTS; number++) {
      driver.execute("select * from " + wordOf(number));
    }
    // Each thread's tasks meet the others' in the tables that follow them.
    List<Thread> submitters = new ArrayList<>();
    for (int count = 0; count < SUBMITTERS; count++) {
      submitters.add(new Thread(Flood::submit));
    }
    submitters.forEach(Thread::start);
    for (Thread submitter : submitters) {
      submitter.join();
    }
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", exchange -> exchange.sendResponseHeaders(200, -1));
    server.start();
    for (int number = 0; number < Integer.parseInt(arguments[0]); number++) {
      Service.get(server.getAddress().getPort(), "/" + wordOf(number), "");
    }
    System.exit(0);
  }

  /** It has no digit, so nothing takes it for an id or a literal. */
  private static String wordOf(int number) {
    StringBuilder word = new StringBuilder("t");
    for (int rest = number; rest > 0; rest /= 26) {
      word.append((char) ('a' + rest % 26));
    }
    return word.toString();
  }
}
