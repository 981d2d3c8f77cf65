package com.acme.incidents.healthy;

import com.acme.incidents.Answer;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;

/** Scheduled jobs that throw a few exceptions, and start threads that end. */
@Answer(causes = {})
@Scenario(launched = true)
public final class Housekeeping {
  private static int retentionDays() {
    try {
      return Integer.parseInt(System.getProperty("retention", "default"));
    } catch (NumberFormatException e) {
      return 30;
    }
  }

  private static void sweep() throws InterruptedException {
    Thread sweeper = new Thread(() -> Program.use(Paperwork.process()));
    sweeper.start();
    sweeper.join();
  }

  public static void main(String[] arguments) throws Exception {
    Threads.every("settings", 200, () -> Program.use(retentionDays()));
    Threads.every("sweeps", 100, Housekeeping::sweep);
    Threads.every("warmer", 50, Catalogue::browse);
    Program.run();
  }
}
