package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.ReentrantLock;

/** Leaders and followers: idle workers wait at a lock for their turn to wait for the next job. */
@Answer(causes = {})
@Scenario(jdk = 25)
public final class PrintQueue {
  private final ReentrantLock leadership = new ReentrantLock();
  private final BlockingQueue<Integer> jobs = new LinkedBlockingQueue<>();

  private int nextJob() throws InterruptedException {
    leadership.lock();
    try {
      return jobs.take();
    } finally {
      leadership.unlock();
    }
  }

  public static void main(String[] arguments) throws Exception {
    PrintQueue queue = new PrintQueue();
    Threads.loop("printer", 6, 0, () -> Program.use(queue.nextJob() + Paperwork.process()));
    Threads.every("counter", 80, () -> queue.jobs.put(Program.random(100)));
    Program.run();
  }
}
