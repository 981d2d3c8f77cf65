package dev.borescope.internal.agent.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TickAccountTest {
  private static final long INTERVAL = 10;
  private static final long NO_LIMIT = Long.MAX_VALUE;
  private static final int MISSED = 99;

  private final SampledThread thread = new SampledThread(1, 0, 1, INTERVAL);
  private final TickAccount account = new TickAccount(INTERVAL, 0);
  private final Map<Integer, Long> written = new TreeMap<>();
  private final TickAccount.Sink sink =
      (time, owner, name, stack, weight) -> written.merge(stack, weight, Long::sum);

  @BeforeEach
  void start() {
    thread.started(Thread.currentThread());
  }

  @Test
  void aLongSystemCallCountsForEachTickThatPassedInIt() {
    account.addTick(0, thread, new TickAccount.Owner(thread.identityAt(0), null), 1, 5);
    account.addTick(0, thread, new TickAccount.Owner(thread.identityAt(0), null), 2, 1);
    account.addTime(120);
    account.pay(NO_LIMIT, sink);

    assertThat(written).containsExactly(entry(1, 10L), entry(2, 2L));
  }

  @Test
  void ticksEndUpEqualHoweverTheTimeArrives() {
    account.addTick(0, thread, new TickAccount.Owner(thread.identityAt(0), null), 1, 1);
    account.addTime(10);
    account.pay(NO_LIMIT, sink);
    account.addTick(0, thread, new TickAccount.Owner(thread.identityAt(0), null), 2, 1);
    account.addTick(0, thread, new TickAccount.Owner(thread.identityAt(0), null), 3, 1);
    account.addTime(110);
    account.pay(NO_LIMIT, sink);

    assertThat(written).containsExactly(entry(1, 4L), entry(2, 4L), entry(3, 4L));
  }

  @Test
  void ticksWorthLessThanASampleKeepTheirShares() {
    for (int count = 0; count < 40; count++) {
      account.addTick(
          0, thread, new TickAccount.Owner(thread.identityAt(0), null), count % 4 == 0 ? 1 : 2, 1);
    }
    account.addTime(160);
    account.pay(NO_LIMIT, sink);

    assertThat(written).containsExactly(entry(1, 4L), entry(2, 12L));
  }

  @Test
  void timeBeyondTheLimitIsMissedAndNotGivenToAnOldStack() {
    account.addTick(0, thread, new TickAccount.Owner(thread.identityAt(0), null), 1, 1);
    account.addTime(1000);
    account.pay(40, sink);
    account.writeOff(0, thread, MISSED, sink);

    assertThat(written).containsExactly(entry(1, 4L), entry(MISSED, 96L));
  }
}
