package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** An elastic pool grows for each wave of reminders and shrinks after it, under ZGC's timer. */
@Answer(causes = {})
@Scenario(
    jdk = 25,
    flags = {"-XX:+UseZGC", "-XX:ZCollectionInterval=1"})
public final class ReminderWaves {
  private static void remind() throws InterruptedException {
    Program.use(Paperwork.process());
    // Spreads the wave, so that its readers do not all come back at once.
    Thread.sleep(Program.random(200));
    Catalogue.browse();
  }

  public static void main(String[] arguments) throws Exception {
    ExecutorService senders =
        new ThreadPoolExecutor(0, 200, 1, TimeUnit.SECONDS, new SynchronousQueue<>());
    Threads.every(
        "waves",
        2500,
        () -> {
          for (int reminder = 0; reminder < 50; reminder++) {
            senders.execute(Threads.checked(ReminderWaves::remind));
          }
        });
    Threads.loop("browser", 2, 20, Catalogue::browse);
    Program.run();
  }
}
