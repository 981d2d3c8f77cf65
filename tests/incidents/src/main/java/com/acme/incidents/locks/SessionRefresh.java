package com.acme.incidents.locks;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;

/**
 * Virtual threads sleep in a synchronized method. Each has its own monitor, so none is contended.
 */
@Answer(causes = Cause.PINNED, names = "SessionRefresh.refresh")
@Scenario(
    jdk = 21,
    lastJdk = 23,
    flags = "-Djdk.virtualThreadScheduler.parallelism=2",
    launched = true)
public final class SessionRefresh {
  private synchronized void refresh() throws InterruptedException {
    Thread.sleep(40);
    Catalogue.browse();
  }

  public static void main(String[] arguments) throws Exception {
    Threads.virtualLoop(60, 100, () -> new SessionRefresh().refresh());
    Threads.virtualLoop(100, 500, Catalogue::browse);
    Program.run();
  }
}
