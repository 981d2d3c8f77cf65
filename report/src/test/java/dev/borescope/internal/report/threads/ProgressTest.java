package dev.borescope.internal.report.threads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.threads.SavedDump;
import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.model.threads.ThreadDump.Cpu;
import dev.borescope.internal.model.threads.ThreadDump.JavaThread;
import dev.borescope.internal.model.threads.ThreadDump.Lock;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What counts as stuck. Each case is one thread in dumps that are ten seconds apart. */
class ProgressTest {
  private static final List<String> READING =
      List.of(
          "java.net.SocketInputStream.socketRead0(Native Method)", "shop.Bank.ask(Bank.java:7)");
  private static final List<String> POSTING = List.of("shop.Ledger.post(Ledger.java:3)");

  @Test
  void aThreadThatUsesCpuBetweenDumpsIsNotStuckWhereverItIsSeen() {
    assertThat(text(dump(0, READING, 5, 0), dump(1, READING, 5, 0)))
        .contains("1 thread is stuck", "in both dumps over 10 s", "at shop.Bank.ask(Bank.java:7)");
    assertThat(text(dump(0, READING, 5, 0), dump(1, READING, 2005, 0)))
        .contains("No thread is stuck", " 20% ");
  }

  @Test
  void aLockThatChangesHandsHasNoStuckWaiters() {
    assertThat(text(dump(0, POSTING, 5, 7), dump(1, POSTING, 5, 7))).contains("1 thread is stuck");
    assertThat(text(dump(0, POSTING, 5, 7), dump(1, POSTING, 5, 8))).contains("No thread is stuck");
  }

  @Test
  void anAcceptorThatAwaitsItsTurnIsIdle() {
    List<String> stack =
        List.of(
            "java.util.concurrent.locks.ReentrantLock.lock(ReentrantLock.java:1)",
            "sun.nio.ch.ServerSocketChannelImpl.accept(ServerSocketChannelImpl.java:2)",
            "shop.Server.listen(Server.java:3)");
    assertThat(text(dump(0, stack, 5, 7), dump(1, stack, 5, 7))).contains("No thread is stuck");
  }

  @Test
  void dumpsAreTakenInOrderOfTimeAndOnceEach() {
    SavedDump last = dump(2, READING, 9, 0);
    assertThat(text(last, dump(0, POSTING, 5, 7), last, dump(1, READING, 9, 0)))
        .startsWith("3 dumps over 20 s, the last at 2.txt")
        .contains("in the last 2 dumps over 10 s");
    assertThat(text(last, last)).doesNotContain("is stuck");
  }

  private static String text(SavedDump... dumps) {
    return ThreadsText.of(
        new ThreadAnalysis(DumpSeries.of(List.of(dumps)).get(0), List.of()), false);
  }

  private static SavedDump dump(int number, List<String> stack, long cpuMillis, long holder) {
    Thread.State state = holder == 0 ? Thread.State.RUNNABLE : Thread.State.BLOCKED;
    Wait wait = new Wait(new Lock("shop.Ledger", number), Wait.Type.MONITOR, false, holder);
    ThreadDump dump =
        new ThreadDump(
            "JVM",
            0,
            List.of(new JavaThread(1, "worker", false, state, 0, stack, List.of())),
            List.of(new Cpu(1, 1, "worker", cpuMillis * 1_000_000, 0)),
            holder == 0 ? Map.of() : Map.of(1L, wait),
            List.of(),
            List.of());
    long nanos = number * 10_000_000_000L;
    return new SavedDump(
        number + ".txt", 1, 0, "", "", "t" + number, nanos, nanos, true, true, dump);
  }
}
