package com.acme.incidents.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.Callable;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import reactor.core.publisher.Mono;

/** Servers on loopback. Each also serves {@code /products/ID}, and each method returns a port. */
public final class Servers {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private Servers() {}

  public static int jetty(Map<String, Callable<?>> endpoints) throws Exception {
    ServletContextHandler context = new ServletContextHandler();
    endpoints.forEach((path, endpoint) -> context.addServlet(new Endpoint(endpoint), path));
    context.addServlet(new Endpoint(Catalogue::any), "/products/*");
    Server server = new Server(ANY_PORT);
    server.setHandler(context);
    server.start();
    return ((ServerConnector) server.getConnectors()[0]).getLocalPort();
  }

  /** The JDK's own server, with 16 threads. */
  public static int jdk(String path, Callable<?> endpoint) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server = HttpServer.create(ANY_PORT, 0);
    server.setExecutor(Threads.pool("http", 16));
    server.createContext(path, exchange -> answer(exchange, endpoint));
    server.createContext("/products", exchange -> answer(exchange, Catalogue::any));
    server.start();
    return server.getAddress().getPort();
  }

  /** The handler runs on the event loop. */
  public static int vertx(Vertx vertx, String path, Handler<HttpServerRequest> handler) {
    Handler<HttpServerRequest> router =
        request -> {
          if (request.path().equals(path)) {
            handler.handle(request);
          } else {
            request.response().end(Catalogue.any().name());
          }
        };
    return vertx
        .createHttpServer()
        .requestHandler(router)
        .listen(0, "127.0.0.1")
        .await()
        .actualPort();
  }

  /** The endpoint runs on an event loop. */
  public static int reactorNetty(String path, Callable<String> endpoint) {
    return reactor.netty.http.server.HttpServer.create()
        .host("127.0.0.1")
        .route(
            routes ->
                routes
                    .get(
                        path,
                        (request, response) -> response.sendString(Mono.fromCallable(endpoint)))
                    .get(
                        "/products/{id}",
                        (request, response) ->
                            response.sendString(Mono.just(Catalogue.any().name()))))
        .bindNow()
        .port();
  }

  private static void answer(HttpExchange exchange, Callable<?> endpoint) throws IOException {
    try (exchange) {
      byte[] body = call(endpoint).getBytes(UTF_8);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static String call(Callable<?> endpoint) throws IOException {
    try {
      return endpoint.call() + "\n";
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  private static final class Endpoint extends HttpServlet {
    private final Callable<?> endpoint;

    Endpoint(Callable<?> endpoint) {
      this.endpoint = endpoint;
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      response.getWriter().print(call(endpoint));
    }
  }
}
