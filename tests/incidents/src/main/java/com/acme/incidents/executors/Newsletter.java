package com.acme.incidents.executors;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.concurrent.ExecutorService;

/** Mail arrives half as fast again as two threads can send it, and nobody waits for the results. */
@Answer(
    causes = Cause.EXECUTOR,
    names = {"Newsletter.send|Newsletter.enqueue", "mailer"})
@Scenario(launched = true)
public final class Newsletter {
  private static final ExecutorService MAILER = Threads.pool("mailer", 2);

  private static void enqueue() {
    MAILER.execute(Threads.checked(Newsletter::send));
  }

  private static void send() throws InterruptedException {
    Catalogue.browse();
    Thread.sleep(30);
  }

  public static void main(String[] arguments) throws Exception {
    Threads.every("subscriptions", 10, Newsletter::enqueue);
    Program.run();
  }
}
