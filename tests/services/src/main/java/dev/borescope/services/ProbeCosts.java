package dev.borescope.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariDataSource;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.DefaultChannelId;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/**
 * Does the least that a request, a statement and a hand-off can be, many times, and prints the time
 * of one. The last two are done inside a request.
 */
public final class ProbeCosts {
  private static final int ROUNDS = 500;
  private static final int BATCH = 1000;
  private static final int BATCHES = 5;

  private ProbeCosts() {}

  private interface Batch {
    void run() throws Exception;
  }

  public static void main(String[] arguments) throws Exception {
    ((ch.qos.logback.classic.Logger) org.slf4j.LoggerFactory.getLogger("ROOT"))
        .setLevel(ch.qos.logback.classic.Level.OFF);
    requests();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try {
            statements();
            handOffs();
          } catch (Exception e) {
            throw new IOException(e);
          }
          exchange.sendResponseHeaders(200, -1);
        });
    server.start();
    URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/")
        .toURL()
        .openStream()
        .close();
    System.exit(0);
  }

  private static void requests() throws Exception {
    var answering =
        new SimpleChannelInboundHandler<LastHttpContent>() {
          @Override
          @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail.
          protected void channelRead0(ChannelHandlerContext context, LastHttpContent end) {
            context.writeAndFlush(
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.NO_CONTENT));
          }
        };
    EmbeddedChannel channel =
        new EmbeddedChannel(
            new EmbeddedChannel(),
            DefaultChannelId.newInstance(),
            true,
            false,
            new HttpServerCodec(),
            answering);
    byte[] request = "GET /orders/1234?full=true HTTP/1.1\r\n\r\n".getBytes(UTF_8);
    measure(
        "request",
        () -> {
          for (int count = 0; count < BATCH; count++) {
            channel.writeInbound(Unpooled.wrappedBuffer(request));
            channel.releaseInbound();
            channel.releaseOutbound();
          }
        });
  }

  private static void statements() throws Exception {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl("jdbc:h2:mem:");
      try (Connection connection = pool.getConnection()) {
        measure("statement", () -> query(connection));
      }
    }
  }

  private static void query(Connection connection) throws SQLException {
    for (int count = 0; count < BATCH; count++) {
      try (PreparedStatement statement = connection.prepareStatement("select 1")) {
        statement.executeQuery().close();
      }
    }
  }

  /** The worker is held up until all are queued, so that waking it is no part of the figure. */
  private static void handOffs() throws Exception {
    ExecutorService pool = Work.pool("worker", 1);
    long[] sum = {0};
    measure(
        "hand-off",
        () -> {
          CompletableFuture<Void> gate = new CompletableFuture<>();
          pool.execute(gate::join);
          for (int count = 0; count < BATCH; count++) {
            int added = count;
            pool.execute(() -> sum[0] += added);
          }
          Future<?> last = pool.submit(() -> {});
          gate.complete(null);
          last.get();
        });
  }

  /** The best round is the one that the machine and the compiler disturbed least. */
  private static void measure(String name, Batch batch) throws Exception {
    long best = Long.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      for (int count = 0; count < BATCHES; count++) {
        batch.run();
      }
      best = Math.min(best, System.nanoTime() - start);
    }
    System.out.println(name + " " + best / (BATCH * BATCHES));
  }
}
