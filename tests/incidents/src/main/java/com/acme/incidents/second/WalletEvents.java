package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import com.acme.incidents.support.Threads;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;

/** A Vert.x handler hands its write to a pool, and then awaits it on the event loop. */
@Answer(causes = Cause.EVENT_LOOP, names = "WalletEvents.onCredit")
@Scenario(jdk = 25, load = @Load(path = "/credit", clients = 8, pauseMillis = 30), browsers = 6)
public final class WalletEvents {
  private final ExecutorService writers = Threads.pool("ledger", 16);

  private static long append(String entry) throws InterruptedException {
    // The time that a replicated write takes.
    Thread.sleep(25);
    return entry.length();
  }

  private void onCredit(HttpServerRequest request) {
    try {
      long offset = writers.submit(() -> append(Catalogue.any().name())).get();
      request.response().end("stored at " + offset);
    } catch (InterruptedException | ExecutionException e) {
      request.response().setStatusCode(500).end();
    }
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Servers.vertx(Vertx.vertx(), "/credit", new WalletEvents()::onCredit));
  }
}
