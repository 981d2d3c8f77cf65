package dev.borescope.tests.hazards;

import dev.borescope.jvmti.Capability;
import dev.borescope.jvmti.DirectEvent;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiAgent;
import dev.borescope.jvmti.QueuedEvent;
import java.util.concurrent.locks.LockSupport;

/**
 * A user's agent that stays in the middle of a batch of queued events until the thread "rival" has
 * ended, which it does in a full heap.
 */
public final class Dawdling implements JvmtiAgent {
  private volatile Thread awaited = Thread.currentThread();
  private int events;

  @Override
  public void start(Jvmti jvmti, String options) {
    jvmti.addCapabilities(Capability.GENERATE_GARBAGE_COLLECTION_EVENTS);
    jvmti
        .events()
        .subscribe(
            DirectEvent.ThreadStart.class,
            event -> {
              if (Thread.currentThread().getName().equals("rival")) {
                awaited = Thread.currentThread();
              }
            });
    jvmti.events().subscribe(QueuedEvent.GarbageCollectionFinish.class, event -> dawdle());
    System.gc();
  }

  private void dawdle() {
    events++;
    if (events == 1) {
      // These make the next batch.
      System.gc();
      System.gc();
    }
    while (events == 2 && awaited.isAlive()) {
      LockSupport.parkNanos(50_000_000);
    }
  }
}
