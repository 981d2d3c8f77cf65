package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Virtual threads await acknowledgements inside the {@code forEach} of a synchronized list. Each
 * room has its own list, and the monitor is in the JDK's code.
 */
@Answer(causes = Cause.PINNED, names = "AuctionRooms.deliver|AuctionRooms.announce")
@Scenario(
    jdk = 21,
    lastJdk = 23,
    launched = true,
    flags = "-Djdk.virtualThreadScheduler.parallelism=2")
public final class AuctionRooms {
  private static final ScheduledExecutorService NETWORK = Executors.newScheduledThreadPool(1);

  private final List<String> bidders =
      Collections.synchronizedList(new ArrayList<>(List.of("ada", "ben", "cy")));

  private void announce() {
    int bid = Catalogue.any().price();
    bidders.forEach(bidder -> deliver(bidder, bid));
  }

  private static void deliver(String bidder, int bid) {
    try {
      Program.use(NETWORK.schedule(() -> bidder + bid, 10, TimeUnit.MILLISECONDS).get());
    } catch (InterruptedException | ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  public static void main(String[] arguments) throws Exception {
    for (int room = 0; room < 60; room++) {
      Threads.virtualLoop(1, 100, new AuctionRooms()::announce);
    }
    Threads.virtualLoop(20, 100, Catalogue::browse);
    Program.run();
  }
}
