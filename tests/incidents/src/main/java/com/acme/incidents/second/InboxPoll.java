package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import com.acme.incidents.support.Threads;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Clients poll for messages, and the server holds each request until one comes or time is up. */
@Answer(causes = {})
@Scenario(jdk = 21, load = @Load(path = "/inbox", clients = 10, pauseMillis = 10))
public final class InboxPoll {
  private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();

  private String next() throws InterruptedException {
    return Objects.requireNonNullElse(messages.poll(2, TimeUnit.SECONDS), "nothing new");
  }

  public static void main(String[] arguments) throws Exception {
    InboxPoll inbox = new InboxPoll();
    Threads.every("postman", 400, () -> inbox.messages.put(Catalogue.any().name()));
    Program.serve(Servers.jetty(Map.of("/inbox", inbox::next)));
  }
}
