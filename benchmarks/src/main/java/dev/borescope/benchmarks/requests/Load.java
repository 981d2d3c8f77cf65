package dev.borescope.benchmarks.requests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.benchmarks.Turns;
import dev.borescope.tests.requests.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/** Clients that keep a service saturated for a turn, each on one connection. */
final class Load implements Turns.Contender {
  private static final int CLIENTS = 16;
  private static final long TURN_NANOS = 500_000_000;
  private static final byte[] REQUEST =
      "GET /items/7 HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8);

  /** The end of the head, and the body. */
  private static final String ENDING = "\r\n\r\n1";

  private final Service service;
  private final ExecutorService threads;

  Load(Service service, ExecutorService threads) {
    this.service = service;
    this.threads = threads;
  }

  @Override
  public long pid() {
    return service.pid();
  }

  @Override
  public long takeTurn() throws Exception {
    int port = service.port("spring");
    long end = System.nanoTime() + TURN_NANOS;
    Callable<Long> client = () -> send(port, end);
    long done = 0;
    for (Future<Long> count : threads.invokeAll(Collections.nCopies(CLIENTS, client))) {
      done += count.get();
    }
    return done;
  }

  private static long send(int port, long end) throws IOException {
    long done = 0;
    byte[] buffer = new byte[4096];
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      for (; System.nanoTime() < end; done++) {
        socket.getOutputStream().write(REQUEST);
        for (String answer = ""; !answer.contains(ENDING); ) {
          int length = socket.getInputStream().read(buffer);
          if (length < 0) {
            throw new IOException("the service answered " + answer);
          }
          answer += new String(buffer, 0, length, ISO_8859_1);
        }
      }
    }
    return done;
  }
}
