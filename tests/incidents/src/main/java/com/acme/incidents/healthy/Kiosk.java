package com.acme.incidents.healthy;

import com.acme.incidents.Answer;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import com.acme.incidents.support.Threads;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;

/** Vert.x from its start, with light load from a client in the same JVM. */
@Answer(causes = {})
@Scenario(launched = true)
public final class Kiosk {
  private static void poll(URI uri) throws IOException {
    try (InputStream in = uri.toURL().openStream()) {
      Program.use(in.readAllBytes().length);
    }
  }

  public static void main(String[] arguments) throws Exception {
    int port =
        Servers.vertx(
            Vertx.vertx(), "/offer", request -> request.response().end(Catalogue.describe(7)));
    URI offer = URI.create("http://127.0.0.1:" + port + "/offer");
    Threads.loop("screen", 2, 100, () -> poll(offer));
    Program.run();
  }
}
