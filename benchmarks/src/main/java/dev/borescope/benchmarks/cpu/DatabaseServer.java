package dev.borescope.benchmarks.cpu;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import org.h2.tools.Server;

/**
 * A real server under load: H2 over TCP on loopback, with its clients in the same JVM. For each
 * line on standard input it works for half a second, and prints the number of requests.
 */
public final class DatabaseServer {
  private static final int CLIENTS = 4;
  private static final int ROWS = 20_000;

  private DatabaseServer() {}

  public static void main(String[] args) throws Exception {

    System.setProperty("h2.bindAddress", "127.0.0.1");
    Server server = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start();
    try (Connection owner = DriverManager.getConnection("jdbc:h2:mem:shop");
        Statement setup = owner.createStatement()) {
      setup.execute(
          "create table orders(id int primary key, customer int, cents int) as"
              + " select x, mod(x, 500), mod(x * 37, 9000) from system_range(1, "
              + ROWS
              + "); create index on orders(customer)");
      String url = "jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/mem:shop";
      ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
      Callable<Long> client = () -> work(url, 0.5);
      while (System.in.read() >= 0) {
        long requests = 0;
        for (Future<Long> done : clients.invokeAll(Collections.nCopies(CLIENTS, client))) {
          requests += done.get();
        }
        System.out.println(requests);
      }
      clients.shutdown();
    }
    server.stop();
  }

  private static long work(String url, double seconds) throws SQLException {
    long deadline = System.nanoTime() + (long) (seconds * 1e9);
    long requests = 0;
    try (Connection connection = DriverManager.getConnection(url);
        PreparedStatement total =
            connection.prepareStatement("select sum(cents) from orders where customer = ?");
        PreparedStatement change =
            connection.prepareStatement("update orders set cents = cents + 1 where id = ?")) {
      for (; System.nanoTime() < deadline; requests += 2) {
        total.setInt(1, ThreadLocalRandom.current().nextInt(500));
        try (ResultSet rows = total.executeQuery()) {
          rows.next();
        }
        change.setInt(1, 1 + ThreadLocalRandom.current().nextInt(ROWS));
        change.executeUpdate();
      }
    }
    return requests;
  }
}
