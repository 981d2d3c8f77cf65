package com.acme.incidents.executors;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Peers;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.io.IOException;
import java.io.InputStream;

/** Reactor Netty's event loops call a peer of ordinary speed through a blocking client. */
@Answer(
    causes = Cause.EVENT_LOOP,
    names = {"TaxGateway.fetchRate", "/tax"})
@Scenario(
    load = @Load(path = "/tax", clients = 16, pauseMillis = 10),
    browsers = 8,
    partnerMillis = 40)
public final class TaxGateway {
  private static String fetchRate() throws IOException {
    try (InputStream in = Peers.partner("/rates").toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Servers.reactorNetty("/tax", TaxGateway::fetchRate));
  }
}
