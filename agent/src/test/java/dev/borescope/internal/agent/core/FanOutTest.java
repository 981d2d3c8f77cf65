package dev.borescope.internal.agent.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BorePipe;
import dev.borescope.internal.recording.bore.BoreRecords;
import dev.borescope.internal.recording.bore.BoreWriter;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Writes through taps, and reads the files' bytes back. */
class FanOutTest {
  private static final long MILLI = 1_000_000;
  private static final ThreadIdentity MAIN = new ThreadIdentity("main", 1, 101, false);

  private final StackTable stacks = new StackTable();
  private final FanOut out = new FanOut();

  @Test
  void aFileThatGoesOnKeepsItsOwnTimesAndNumbers() {
    File early = new File("", 0);
    segment(0, early);
    out.property("once", "said");
    out.sample(sample(Kind.ALLOC, 7, MAIN, stacks.broken("first"), 1));
    File late = new File("", 500);
    segment(500, early, late);
    out.sample(sample(Kind.ALLOC, 3, MAIN, stacks.broken("second"), 1));
    out.sample(sample(Kind.ALLOC, 4, MAIN, StackTable.EMPTY, 1));

    assertThat(early.read().lines()).containsExactly("7 first", "503 second", "504 ");
    assertThat(late.read().lines()).containsExactly("3 second", "4 ");
    assertThat(early.properties).containsExactly("once=said", "renumbered=");
    assertThat(late.properties).containsExactly("once=said");
  }

  @Test
  void threadsThatTakeTurnsAreEachThinnedToTheFilesInterval() {
    File coarse = new File("interval=10ms", 0);
    File fine = new File("interval=5ms", 0);
    segment(0, coarse, fine);
    out.property(Bore.intervalKey(Kind.CPU), Long.toString(5 * MILLI));
    ThreadIdentity other = new ThreadIdentity("other", 2, 102, false);
    for (int turn = 0; turn < 200; turn++) {
      out.sample(sample(Kind.CPU, turn, turn % 2 == 0 ? MAIN : other, 0, 5 * MILLI));
    }

    assertThat(fine.read().samples).hasSize(200);
    assertThat(fine.properties).containsExactly("cpu.interval=5000000");
    assertThat(coarse.read().samples).allMatch(it -> it.count() == 1 && it.value() == 10 * MILLI);
    assertThat(coarse.samples).hasSize(100).filteredOn(it -> it.thread().equals(MAIN)).hasSize(50);
    assertThat(coarse.properties).containsExactly("cpu.interval=10000000", "rescued.cpu=5000000");
  }

  @Test
  void shortThreadsAreThinnedFairly() {
    File coarse = new File("interval=10ms", 0);
    segment(0, coarse);
    out.property(Bore.intervalKey(Kind.CPU), Long.toString(MILLI));
    for (int tid = 1; tid <= 1000; tid++) {
      out.sample(sample(Kind.CPU, tid, new ThreadIdentity("", tid, tid, false), 0, MILLI));
    }
    // Six standard deviations.
    assertThat(coarse.read().samples.size()).isCloseTo(100, within(57));
  }

  @Test
  void aLevelReachesOnlyThoseWhoWouldHaveSeenItAlone() {
    File goesOn = new File("alloc", 0);
    segment(0, goesOn);
    File rotated = new File("live", 100, 0);
    File visitor = new File("alloc", 100);
    segment(100, goesOn, rotated, visitor);
    follow(sample(Kind.LIVE, 0, MAIN, stacks.broken("restated"), 1), 50, false, true);
    follow(sample(Kind.LIVE, 1, MAIN, stacks.broken("old"), 1), 60, false, false);
    follow(sample(Kind.LIVE, 2, MAIN, stacks.broken("new"), 1), 100, false, false);
    follow(sample(Kind.LIVE, 3, MAIN, stacks.broken("forced"), 1), 101, true, false);

    assertThat(goesOn.read().lines()).containsExactly("101 old", "102 new");
    assertThat(rotated.read().lines()).containsExactly("0 restated", "1 old", "2 new", "3 forced");
    assertThat(visitor.read().lines()).containsExactly("2 new");
  }

  @Test
  void aRecordThatOneFileCannotTakeGoesToNone() {
    File first = new File("", 0);
    File second = new File("", 0);
    segment(0, first, second);
    // Its next record begins a new chunk, and so writes this one.
    second.tap.writer.note("x".repeat(40_000));
    Pause pause = new Pause("", 5, 10, 1, 10, "G1", "", 0, 0);
    Sample sample = sample(Kind.ALLOC, 1, MAIN, StackTable.EMPTY, 1);
    second.isOutOfHeap = true;
    assertThatThrownBy(() -> out.pause(pause)).isInstanceOf(OutOfMemoryError.class);
    assertThatThrownBy(() -> out.sample(sample)).isInstanceOf(OutOfMemoryError.class);
    second.isOutOfHeap = false;
    out.pause(pause);
    out.sample(sample);

    for (File file : List.of(first.read(), second.read())) {
      assertThat(file.pauses).containsExactly(pause);
      assertThat(file.samples).containsExactly(sample);
    }
  }

  @Test
  void aFileStatesTheSumOfItsSegmentsLosses() {
    File early = new File("", 0);
    segment(0, early);
    out.lost(Kind.ALLOC, 5, "# are missing.");
    File late = new File("", 100);
    segment(100, early, late);
    out.lost(Kind.ALLOC, 5, "# are missing.");
    early.tap.writeLosses();
    late.tap.writeLosses();

    assertThat(early.read().notes).containsExactly("10 are missing.");
    assertThat(late.read().notes).containsExactly("5 are missing.");
  }

  @Test
  void aRotatedFileIsNoNewcomer() {
    File goesOn = new File("", 0);
    segment(0, goesOn);
    File rotated = new File("", 100, 0);
    File visitor = new File("", 100);
    segment(100, goesOn, rotated, visitor);
    out.sampleForNewcomers(sample(Kind.LOCKS, 1, MAIN, StackTable.EMPTY, 0));

    assertThat(goesOn.read().samples).isEmpty();
    assertThat(rotated.read().samples).isEmpty();
    assertThat(visitor.read().samples).hasSize(1);
  }

  private void segment(long nanoTime, File... files) {
    Tap[] taps = new Tap[files.length];
    for (int index = 0; index < taps.length; index++) {
      taps[index] = files[index].tap;
      taps[index].beginSegment(new StartTime(nanoTime, 0, 0));
    }
    stacks.begin(taps, Integer.MAX_VALUE);
    out.sendTo(taps);
  }

  private static Sample sample(Kind kind, long time, ThreadIdentity thread, int stack, long value) {
    return new Sample(kind, time, thread, stack, LabelSet.EMPTY, 1, value);
  }

  /** Its stacks have one frame at most. */
  private static final class File extends OutputStream implements BoreRecords {
    final Tap tap;
    final List<Sample> samples = new ArrayList<>();
    final List<Pause> pauses = new ArrayList<>();
    final List<String> properties = new ArrayList<>();
    final List<String> notes = new ArrayList<>();
    boolean isOutOfHeap;

    private final BorePipe pipe = new BorePipe(this);
    private final Map<Long, String> methods = new HashMap<>();
    private final List<String> frames = new ArrayList<>();
    private final List<String> stacks = new ArrayList<>(List.of(""));

    File(String options, long start) {
      this(options, start, start);
    }

    File(String options, long start, long subscribedAt) {
      StartTime time = new StartTime(start, 0, 0);
      tap = new Tap(new BoreWriter(this), time, subscribedAt, new AgentOptions(options, 1));
    }

    File read() {
      tap.writer.flush();
      pipe.deliver();
      return this;
    }

    List<String> lines() {
      return samples.stream().map(it -> it.time() + " " + stacks.get(it.stack())).toList();
    }

    @Override
    public void write(int b) {
      pipe.write(b);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      if (isOutOfHeap) {
        throw new OutOfMemoryError();
      }
      pipe.write(bytes, offset, length);
    }

    @Override
    public void property(String key, String value) {
      properties.add(key + '=' + value);
    }

    @Override
    public void note(Kind kind, String sentence) {
      notes.add(sentence);
    }

    @Override
    public void method(long key, Method method) {
      methods.put(key, method.name());
    }

    @Override
    public void frame(long methodKey, int line, FrameKind kind) {
      frames.add(methods.get(methodKey));
    }

    @Override
    public void stack(int parent, int frame) {
      stacks.add(frames.get(frame));
    }

    @Override
    public void sample(Sample sample) {
      samples.add(sample);
    }

    @Override
    public void pause(Pause pause) {
      pauses.add(pause);
    }
  }

  private void follow(Sample change, long allocatedAt, boolean forced, boolean restated) {
    out.followed(change, change, allocatedAt, forced, restated);
  }
}
