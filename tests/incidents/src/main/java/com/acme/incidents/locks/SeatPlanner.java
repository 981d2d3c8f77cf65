package com.acme.incidents.locks;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** An executor has threads enough, but backs up because its tasks take turns at one lock. */
@Answer(
    causes = Cause.LOCK,
    names = {"SeatPlanner.assign", "ReentrantLock"})
@Scenario(launched = true)
public final class SeatPlanner {
  private static final Lock PLAN = new ReentrantLock();

  private static void assign() throws InterruptedException {
    PLAN.lock();
    try {
      Thread.sleep(20);
    } finally {
      PLAN.unlock();
    }
  }

  public static void main(String[] arguments) throws Exception {
    ExecutorService bookings = Threads.pool("bookings", 12);
    Threads.every("arrivals", 10, () -> bookings.execute(Threads.checked(SeatPlanner::assign)));
    Program.run();
  }
}
