package dev.borescope.tests.requests;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/** Another service, which takes a tenth of a second to answer. */
final class SlowPeer implements AutoCloseable {
  static final int BODY_BYTES = 5000;

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  SlowPeer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          LockSupport.parkNanos(100_000_000);
          exchange.sendResponseHeaders(200, BODY_BYTES);
          exchange.getResponseBody().write(new byte[BODY_BYTES]);
          exchange.close();
        });
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
  }
}
