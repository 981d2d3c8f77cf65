package com.acme.incidents.locks;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/** After three seconds of health, three threads each hold one shard and want the next. */
@Answer(
    causes = Cause.DEADLOCK,
    names = {"ShardBalancer.handOver", "ReentrantLock"})
@Scenario(launched = true)
public final class ShardBalancer {
  private static void handOver(Lock from, Lock to) throws InterruptedException {
    from.lock();
    try {
      Thread.sleep(300);
      to.lock();
      try {
        Catalogue.browse();
      } finally {
        to.unlock();
      }
    } finally {
      from.unlock();
    }
  }

  public static void main(String[] arguments) throws Exception {
    List<ReentrantLock> shards = Stream.generate(ReentrantLock::new).limit(3).toList();
    for (int i = 0; i < shards.size(); i++) {
      Lock from = shards.get(i);
      Lock to = shards.get((i + 1) % shards.size());
      Threads.every("shard" + i, 3000, () -> handOver(from, to));
    }
    Threads.loop("visitor", 4, 20, Catalogue::browse);
    Program.run();
  }
}
