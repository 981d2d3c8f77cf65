package com.acme.incidents.memory;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntUnaryOperator;

/** Each visit subscribes a listener, which is never removed and holds the visit's history. */
@Answer(causes = Cause.HEAP, names = "PriceAlerts.subscribe")
@Scenario(
    flags = {"-Xmx512m", "-Xmn16m"},
    launched = true)
public final class PriceAlerts {
  private static final Queue<IntUnaryOperator> LISTENERS = new ConcurrentLinkedQueue<>();

  private static void subscribe() {
    int[] history = new int[4000];
    LISTENERS.add(price -> history[price % history.length]++);
  }

  private static void visit() {
    Program.use(Catalogue.any().name().repeat(2000).length());
    subscribe();
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("visitor", 4, 10, PriceAlerts::visit);
    Threads.every(
        "ticker", 1000, () -> LISTENERS.forEach(listener -> Program.use(listener.applyAsInt(7))));
    Program.run();
  }
}
