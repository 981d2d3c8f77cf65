package dev.borescope.tests.push;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPInputStream;

/** A server on the loopback address that keeps what it is sent, and answers as it is told. */
final class Store implements AutoCloseable {
  final List<Request> requests = new CopyOnWriteArrayList<>();

  /** For the next requests. After them it accepts everything. */
  final Queue<Answer> answers = new ConcurrentLinkedQueue<>();

  private final HttpServer server;

  record Request(URI uri, Headers headers, ByteString body, long nanoTime) {
    InputStream unpacked() throws IOException {
      return new GZIPInputStream(body.newInput());
    }
  }

  interface Answer {
    void send(HttpExchange exchange) throws IOException, InterruptedException;
  }

  Store() throws IOException {
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.createContext("/", this::handle);
    server.start();
  }

  /** The headers are names and values in turn. */
  static Answer answer(int status, byte[] body, String... headers) {
    return exchange -> {
      for (int at = 0; at < headers.length; at += 2) {
        exchange.getResponseHeaders().add(headers[at], headers[at + 1]);
      }
      exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    };
  }

  static Answer answer(int status, String... headers) {
    return answer(status, new byte[0], headers);
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      ByteString body = ByteString.readFrom(exchange.getRequestBody());
      requests.add(
          new Request(
              exchange.getRequestURI(), exchange.getRequestHeaders(), body, System.nanoTime()));
      Objects.requireNonNullElse(answers.poll(), answer(200)).send(exchange);
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
  }
}
