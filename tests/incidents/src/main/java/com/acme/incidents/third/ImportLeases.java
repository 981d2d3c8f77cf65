package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** Each job renews its lease on a scheduler of its own. It cancels the task, but not the thread. */
@Answer(causes = Cause.THREADS, names = "ImportLeases.keepLease|ImportLeases.runJob")
@Scenario(jdk = 21, flags = "-XX:+UseSerialGC")
public final class ImportLeases {
  private final LongAdder renewals = new LongAdder();

  private Future<?> keepLease() {
    ScheduledExecutorService renewer = Executors.newScheduledThreadPool(1);
    return renewer.scheduleAtFixedRate(renewals::increment, 0, 1, TimeUnit.SECONDS);
  }

  private void runJob() {
    Future<?> lease = keepLease();
    try {
      for (int row = 0; row < 10; row++) {
        Program.use(Paperwork.process());
      }
    } finally {
      lease.cancel(false);
    }
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("importer", 2, 70, new ImportLeases()::runJob);
    Threads.loop("browser", 2, 20, Catalogue::browse);
    Program.run();
  }
}
