package dev.borescope.internal.report.top;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.borescope.internal.model.Gauge;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.RequestLabels;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.threads.ThreadPoll;
import dev.borescope.internal.model.threads.ThreadPoll.State;
import dev.borescope.internal.recording.bore.RecentRecords;
import dev.borescope.internal.recording.control.ThreadPollReader;
import dev.borescope.internal.recording.control.ThreadPollWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** From what the agent sends to the figures of {@code top}, ten seconds into a recording. */
class SnapshotTest {
  private static final long SECOND = 1_000_000_000;
  private static final ThreadIdentity WORKER = new ThreadIdentity("exec-1", 31, 101, false);

  // Stacks.
  private static final int IN_CART = 2;
  private static final int IN_MAP = 3;

  private final RecentRecords records = new RecentRecords();

  @BeforeEach
  void defineStacks() {
    List<String> classes = List.of("java.lang.Thread", "shop.Cart", "java.util.HashMap");
    for (int depth = 0; depth < classes.size(); depth++) {
      records.method(depth, new Method(classes.get(depth), "run", "", ""));
      records.frame(depth, 1, FrameKind.JAVA);
      records.stack(depth, depth);
    }
  }

  @Test
  void theProcessesCpuIsSplitAmongItsThreadsAndThoseThatEnded() throws IOException {
    gauge(Gauge.PERIODS, 1, 100);
    gauge(Gauge.THROTTLED_PERIODS, 1, 90);
    gauge(Gauge.PERIODS, 9, 200);
    gauge(Gauge.THROTTLED_PERIODS, 9, 115);
    records.pause(
        new Pause("", 4 * SECOND, 2 * SECOND, 1, 2 * SECOND, "Full collection", "", 300, 1000));
    Snapshot snapshot = snapshot();
    assertThat(TopHeader.of(snapshot))
        .contains(
            "CPU      100.0% of 400%, throttled in 25% of periods: Java threads 50.0, ended 29.0, JVM and native 20.0, Borescope 1.0",
            "Threads  3: 1 blocked, 2 running",
            "Heap     400 B of 1 kB (40%), 300 B after the last GC",
            "GC       1 pause in 5 s, 20.0% of the time, longest 2 s; 1 full");
    assertThat(snapshot.threads.pools)
        .extracting(pool -> pool.name, ThreadRows.Pool::size, ThreadRows.Pool::cores)
        .containsExactly(tuple("exec", 2, 0.5), tuple("GC Thread", 1, 0.2));
  }

  @Test
  void methodsCoverTheLastFiveSecondsAndNameTheApplicationsCaller() throws IOException {
    cpu(WORKER, 4, IN_CART, 9 * SECOND);
    cpu(WORKER, 6, IN_CART, SECOND);
    cpu(WORKER, 7, IN_MAP, 3 * SECOND);
    cpu(ThreadIdentity.named("borescope"), 7, IN_MAP, SECOND);
    Snapshot snapshot = snapshot();
    Method cart = new Method("shop.Cart", "run", "", "");
    assertThat(snapshot.methods.rows)
        .containsExactly(
            new HotMethods.Row("java.util.HashMap.run", 0.6, 0.6, cart),
            new HotMethods.Row("shop.Cart.run", 0.2, 0.8, null),
            new HotMethods.Row("java.lang.Thread.run", 0, 0.8, null));
    assertThat(snapshot.threads.platform.get(0).busyIn()).isEqualTo(cart);
  }

  @Test
  void aSteadyRateOfRequestsIsNotBentByTheSumThatHasYetToCome() throws IOException {
    LabelSet fine = Kind.REQUESTS.labelled("GET /a");
    LabelSet failed = fine.with(RequestLabels.OUTCOME, RequestLabels.FAILED);
    for (long time = 0; time < 9 * SECOND; time += SECOND) {
      records.sample(new Sample(Kind.REQUESTS, time, SECOND, WORKER, 0, fine, null, 90, 90_000));
      records.sample(new Sample(Kind.REQUESTS, time, SECOND, WORKER, 0, failed, null, 10, 110_000));
    }
    records.sample(
        new Sample(Kind.OPEN, 0, WORKER, 0, Kind.OPEN.labelled("GET /b"), 2, 6 * SECOND));
    records.sample(
        new Sample(Kind.OPEN, 0, WORKER, 0, Kind.OPEN.labelled("GET /b"), -1, -3 * SECOND));
    assertThat(snapshot().endpoints)
        .extracting(
            EndpointRow::name,
            row -> Math.round(row.perSecond()),
            row -> Math.round(row.errorsPerSecond()),
            EndpointRow::meanNanos,
            EndpointRow::longestNanos,
            EndpointRow::longOpen)
        .containsExactly(
            tuple("GET /b", 0L, 0L, 0L, 0L, 1L), tuple("GET /a", 100L, 10L, 2000L, 11_000L, 0L));
  }

  private void cpu(ThreadIdentity thread, int second, int stack, long nanos) {
    records.sample(new Sample(Kind.CPU, second * SECOND, thread, stack, LabelSet.EMPTY, 1, nanos));
  }

  private void gauge(Gauge gauge, int second, long value) {
    records.sample(Sample.of(JvmKinds.GAUGES, second * SECOND, "(JVM)", 0, gauge.id, 1, value));
  }

  /** In the second poll one thread has gone, one is new, and one has nothing to say. */
  private Snapshot snapshot() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ThreadPollWriter writer = new ThreadPollWriter(bytes);
    List<String> names = List.of("exec-1", "exec-2", "exec-3", "borescope call");
    for (int index = 0; index < names.size(); index++) {
      writer.name(101 + index, 31 + index, ThreadPollWriter.encode(names.get(index)));
      writer.reading(101 + index, State.BLOCKED, 7 * SECOND);
    }
    writer.end(0, 50 * SECOND, 4, 100, 1000, false);
    writer.reading(101, State.RUNNING, 8 * SECOND);
    writer.gone(103);
    writer.reading(104, State.RUNNING, 7 * SECOND + SECOND / 50);
    writer.name(105, 0, ThreadPollWriter.encode("GC Thread#0"));
    writer.reading(105, State.RUNNING, 2 * SECOND / 5);
    writer.end(2 * SECOND, 52 * SECOND, 4, 400, 1000, false);
    ThreadPollReader reader = new ThreadPollReader(new ByteArrayInputStream(bytes.toByteArray()));
    reader.next();
    ThreadPoll poll = reader.next();
    records.progress(10 * SECOND, 0, 0);
    return new Snapshot(new Snapshot.Jvm(1, "shop.jar", ""), poll, records.recent(List.of()), true);
  }
}
