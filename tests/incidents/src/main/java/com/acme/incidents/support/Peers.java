package com.acme.incidents.support;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** Other services. Each has a loopback address of its own, so that a finding can name it. */
public final class Peers {
  /** The host of {@link #partner}. */
  public static final String PARTNER = "127.0.0.2";

  /** The host of {@link #directory}. */
  public static final String DIRECTORY = "127.0.0.3";

  /** The host of {@link #stub}. */
  public static final String STUB = "127.0.0.4";

  private Peers() {}

  /** HTTP in the scorer's process, as slow as the program's scenario says. */
  public static URI partner(String path) {
    return uri(PARTNER, "incident.partner", path);
  }

  /** HTTP in the scorer's process, which answers at once. */
  public static URI directory(String path) {
    return uri(DIRECTORY, "incident.directory", path);
  }

  /**
   * Starts a server in this JVM that echoes each byte after a delay. A timer sends the answers, so
   * none of its threads looks slow.
   */
  @SuppressWarnings("FutureReturnValueIgnored")
  public static InetSocketAddress stub(int delayMillis) throws IOException {
    ServerSocket server = new ServerSocket(0, 200, InetAddress.getByName(STUB));
    ScheduledExecutorService timer = Executors.newScheduledThreadPool(1);
    Threads.loop(
        "stub",
        1,
        0,
        () -> {
          Socket client = server.accept();
          int request = client.getInputStream().read();
          Threads.Task answer =
              () -> {
                try (client) {
                  client.getOutputStream().write(request);
                }
              };
          timer.schedule(Threads.checked(answer), delayMillis, MILLISECONDS);
        });
    return new InetSocketAddress(server.getInetAddress(), server.getLocalPort());
  }

  private static URI uri(String host, String property, String path) {
    int port = requireNonNull(Integer.getInteger(property), "set " + property);
    return URI.create("http://" + host + ":" + port + path);
  }
}
