package dev.borescope.tests.requests;

import com.sun.net.httpserver.HttpServer;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Statement;

/** A million distinct statements, through a driver that nobody knows, and as many URLs as asked. */
public final class Flood {
  public static final int STATEMENTS = 1_000_000;

  private Flood() {}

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
