package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Peers;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.locks.StampedLock;
import java.util.stream.Stream;

/** Locks are striped by a card's low bits, which are the same in every card that was issued. */
@Answer(causes = Cause.LOCK, names = "GiftCards.debit")
@Scenario(jdk = 21, flags = "-XX:+UseParallelGC", partnerMillis = 8)
public final class GiftCards {
  private static final int STRIPES = 64;
  private static final int SEQUENCE_BITS = 12;

  private final List<StampedLock> stripes =
      Stream.generate(StampedLock::new).limit(STRIPES).toList();

  private void debit(long card) throws IOException {
    StampedLock stripe = stripes.get((int) (card % STRIPES));
    long stamp = stripe.writeLock();
    try (InputStream receipt = Peers.partner("/debits/" + card).toURL().openStream()) {
      Program.use(receipt.readAllBytes().length);
    } finally {
      stripe.unlockWrite(stamp);
    }
  }

  public static void main(String[] arguments) throws Exception {
    GiftCards cards = new GiftCards();
    Threads.loop(
        "till",
        24,
        20,
        () -> {
          Program.use(Paperwork.process());
          cards.debit((long) Program.random(1_000_000) << SEQUENCE_BITS);
        });
    Threads.loop("browser", 2, 20, Catalogue::browse);
    Program.run();
  }
}
