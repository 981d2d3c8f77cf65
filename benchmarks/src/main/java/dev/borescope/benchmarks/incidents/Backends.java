package dev.borescope.benchmarks.incidents;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.acme.incidents.support.Peers;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.h2.tools.Server;

/** The peers and the database that a program may call, all on loopback in this process. */
final class Backends implements AutoCloseable {
  private static final byte[] BODY = "42\n".getBytes(UTF_8);

  static {
    System.setProperty("h2.bindAddress", "127.0.0.1");
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final String name = "mem:shop" + System.nanoTime();
  private final HttpServer partner;
  private final HttpServer directory;
  private final Server database;

  /** The database lasts while this is open. */
  private final Connection owner;

  Backends(int partnerMillis) throws IOException, SQLException {
    partner = serve(Peers.PARTNER, partnerMillis);
    directory = serve(Peers.DIRECTORY, 0);
    owner = DriverManager.getConnection("jdbc:h2:" + name);
    database = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start();
  }

  /** The JVM options that tell a program where they are. */
  List<String> properties() {
    return List.of(
        "-Dincident.partner=" + partner.getAddress().getPort(),
        "-Dincident.directory=" + directory.getAddress().getPort(),
        "-Dincident.database=jdbc:h2:tcp://127.0.0.1:" + database.getPort() + "/" + name);
  }

  @Override
  public void close() throws SQLException {
    partner.stop(0);
    directory.stop(0);
    threads.shutdownNow();
    database.stop();
    owner.close();
  }

  private HttpServer serve(String host, int delayMillis) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getByName(host), 0), 200);
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            Thread.sleep(delayMillis);
            exchange.sendResponseHeaders(200, BODY.length);
            exchange.getResponseBody().write(BODY);
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
    server.start();
    return server;
  }
}
