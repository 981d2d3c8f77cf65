package com.acme.incidents.peers;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Peers;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.ExecutorService;

/** An executor backs up, because each of its tasks waits for a slow peer. */
@Answer(
    causes = Cause.SLOW_PEER,
    names = {"WebhookSender.deliver", Peers.PARTNER})
@Scenario(partnerMillis = 700)
public final class WebhookSender {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private static void deliver() throws IOException, InterruptedException {
    HttpRequest request = HttpRequest.newBuilder(Peers.partner("/hooks")).build();
    Program.use(HTTP.send(request, HttpResponse.BodyHandlers.ofString()).body());
  }

  public static void main(String[] arguments) throws Exception {
    ExecutorService webhooks = Threads.pool("webhooks", 8);
    Threads.every("events", 50, () -> webhooks.execute(Threads.checked(WebhookSender::deliver)));
    Threads.loop("visitor", 4, 50, Catalogue::browse);
    Program.run();
  }
}
