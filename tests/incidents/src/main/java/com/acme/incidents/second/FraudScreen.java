package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Peers;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;

/** Virtual threads send two calls at once and join them. One of the two peers is slow. */
@Answer(
    causes = Cause.SLOW_PEER,
    names = {"FraudScreen.screen|FraudScreen.ask", Peers.PARTNER})
@Scenario(jdk = 25, partnerMillis = 700)
public final class FraudScreen {
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private CompletableFuture<String> ask(URI service) {
    return client
        .sendAsync(HttpRequest.newBuilder(service).build(), HttpResponse.BodyHandlers.ofString())
        .thenApply(HttpResponse::body);
  }

  private void screen() {
    CompletableFuture<String> address = ask(Peers.directory("/addresses"));
    CompletableFuture<String> score = ask(Peers.partner("/scores"));
    Program.use(Paperwork.process());
    Program.use(address.thenCombine(score, String::concat).join());
  }

  public static void main(String[] arguments) throws Exception {
    FraudScreen screen = new FraudScreen();
    Threads.virtualLoop(16, 50, screen::screen);
    Threads.virtualLoop(20, 200, Catalogue::browse);
    Program.run();
  }
}
