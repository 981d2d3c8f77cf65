package dev.borescope.services;

import com.sun.net.httpserver.HttpServer;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.HttpProtocol;

/** Servers with no framework, each of which does {@link Work#serve}. */
public final class PlainServers {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private PlainServers() {}

  /** It answers from a pool of its own, after its call has returned. */
  public static final class AsyncServlet extends HttpServlet {
    private static final ExecutorService LATER = Work.pool("later", 4);

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) {
      String path = request.getRequestURI();
      if (path.equals("/throw")) {
        Work.serve(path);
      }
      AsyncContext async = request.startAsync();
      async.setTimeout(0);
      LATER.execute(
          () -> {
            response.setStatus(Work.serve(path));
            async.complete();
          });
    }
  }

  public static void main(String[] arguments) throws Exception {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    ((ch.qos.logback.classic.Logger) org.slf4j.LoggerFactory.getLogger("ROOT"))
        .setLevel(ch.qos.logback.classic.Level.OFF);
    var jakarta = new org.eclipse.jetty.ee11.servlet.ServletContextHandler();
    jakarta.addServlet(AsyncServlet.class, "/*").setAsyncSupported(true);
    jetty("jetty-jakarta", jakarta);
    var javax = new org.eclipse.jetty.ee8.servlet.ServletContextHandler();
    javax.addServlet(JavaxServlet.class, "/*");
    jetty("jetty-javax", javax.get());
    jdk();
    netty("netty", HttpProtocol.HTTP11);
    Work.announce("grpc-gateway", GrpcGateway.start());
    Work.serveUntilTold();
  }

  private static void jetty(String name, Handler handler) throws Exception {
    Server server = new Server(ANY_PORT);
    server.setHandler(handler);
    server.start();
    Work.announce(name, ((ServerConnector) server.getConnectors()[0]).getLocalPort());
  }

  private static void jdk() throws IOException {
    HttpServer server = HttpServer.create(ANY_PORT, 0);
    server.setExecutor(Work.pool("jdk", 4));
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(Work.serve(exchange.getRequestURI().getPath()), -1);
          exchange.close();
        });
    server.start();
    Work.announce("jdk", server.getAddress().getPort());
  }

  private static void netty(String name, HttpProtocol protocol) {
    int port =
        reactor.netty.http.server.HttpServer.create()
            .host("127.0.0.1")
            .protocol(protocol, HttpProtocol.H2C)
            .handle(
                (request, response) ->
                    Mono.fromCallable(() -> Work.serve(request.uri()))
                        .subscribeOn(Schedulers.boundedElastic())
                        .flatMap(status -> response.status(status).send()))
            .bindNow()
            .port();
    Work.announce(name, port);
  }
}
