package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.util.List;

/** A Vert.x handler waits for a command of the operating system, on the only event loop in use. */
@Answer(causes = Cause.EVENT_LOOP, names = "PrinterStatus.probe")
@Scenario(load = @Load(path = "/printer", clients = 3, pauseMillis = 50), browsers = 8)
public final class PrinterStatus {
  /** It stands for a vendor's tool, which takes this long to ask the device. */
  private static final List<String> COMMAND = List.of("sleep", "0.15");

  private static int probe() throws IOException, InterruptedException {
    return new ProcessBuilder(COMMAND).start().waitFor();
  }

  private static void status(HttpServerRequest request) {
    try {
      request.response().end(probe() == 0 ? "online" : "offline");
    } catch (IOException | InterruptedException e) {
      request.response().setStatusCode(500).end(e.toString());
    }
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Servers.vertx(Vertx.vertx(), "/printer", PrinterStatus::status));
  }
}
