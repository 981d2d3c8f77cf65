package dev.borescope.internal.agent.malloc;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.agent.core.KeptStacks;
import dev.borescope.internal.agent.core.Measurements;
import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.Recorder;
import dev.borescope.internal.agent.core.RingReader;
import dev.borescope.internal.agent.core.SampleContext;
import dev.borescope.internal.agent.platform.AgentThreads;
import dev.borescope.internal.agent.platform.KernelThreads;
import dev.borescope.internal.agent.platform.StartUp;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.recording.bore.RawSample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Records the memory outside the heap that libraries have been given and still hold. Most blocks
 * are freed at once, so a sampled one is written only when it has outlived a look.
 */
public final class MallocRecorder implements Recorder, RingReader.BlockReceiver {
  private static final long PERIOD_NANOS = 200_000_000;
  private static final long MIN_INTERVAL_BYTES = 16 << 10;
  private static final long MAX_INTERVAL_BYTES = 1L << 30;

  /** For each period. A sample costs some microseconds. */
  private static final int USUAL_SAMPLES = 600;

  /** Past so many blocks, the interval does not fall and each doubling of them doubles it. */
  private static final int USUAL_BLOCKS = 2048;

  private static final int MAX_THREAD_NAMES = 1024;

  private final List<Block> blocks = new ArrayList<>();
  private final Map<Integer, ThreadIdentity> threads = new HashMap<>();
  private volatile @Nullable Output output;
  private long intervalBytes = 4 * MIN_INTERVAL_BYTES;
  private int samples;
  private long dueAt = System.nanoTime();
  private volatile boolean isStopped;

  /** For libraries that other libraries load. That may wait, which the feed must not. */
  private final Thread patrol =
      AgentThreads.create(
          new Runnable() {
            @Override
            public void run() {
              while (!isStopped) {
                MallocSampler.redirect();
                AgentThreads.pause(10 * PERIOD_NANOS);
              }
            }
          },
          "borescope malloc");

  private static final class Block {
    final int token;
    final long nanoTime;
    final ThreadIdentity thread;
    final KeptStacks.Stack stack;
    final @Nullable SampleContext context;
    final long count;
    long bytesInFile;
    boolean owesRestatement;

    Block(
        RawSample sample,
        ThreadIdentity thread,
        KeptStacks.Stack stack,
        @Nullable SampleContext context) {
      token = sample.signals();
      nanoTime = sample.nanoTime();
      this.thread = thread;
      this.stack = stack;
      this.context = context;
      count = MallocSampler.countOf(token);
    }
  }

  public MallocRecorder(Measurements measurements) {
    if (!measurements.usesWalker()) {
      throw new BadInputException(
          "native memory needs Borescope's own stack walker, which cannot run in this JVM; drop --native");
    }
    if (!MallocSampler.isPossible()) {
      throw new BadInputException(
          "this program has its own entry to malloc, so native memory cannot be followed; drop --native");
    }
    MallocSampler.forgetAll();
    MallocSampler.takeLostBytes();
  }

  @Override
  public List<Kind> kinds() {
    return List.of(Kind.NATIVE);
  }

  @Override
  public void begin(Output output) {
    this.output = output;
    output.ring.sendBlocksTo(this);
  }

  @Override
  public synchronized void started() {
    if (!isStopped) {
      MallocSampler.setInterval(intervalBytes);
      if (StartUp.isInProgress()) {
        MallocSampler.redirect();
      }
      patrol.start();
    }
  }

  @Override
  public boolean wants(RawSample sample) {
    samples++;
    boolean isHeld = MallocSampler.held(sample.signals()) > 0;
    if (!isHeld) {
      MallocSampler.forget(sample.signals());
    }
    return isHeld;
  }

  @Override
  public void sampled(RawSample sample, KeptStacks.Stack stack) {
    ThreadIdentity thread = sample.virtual() != null ? sample.virtual() : threadOf(sample.tid());
    blocks.add(
        new Block(sample, thread, stack, requireNonNull(output).contextOf(sample.context())));
  }

  @Override
  public long drain() {
    long now = System.nanoTime();
    if (now - dueAt >= 0) {
      update(now, PERIOD_NANOS);
      adaptInterval();
      dueAt = now + PERIOD_NANOS;
    }
    return dueAt - now;
  }

  @Override
  public void flush() {
    Output out = requireNonNull(output);
    out.collect();
    update(System.nanoTime(), 0);
    long lost = MallocSampler.takeLostBytes();
    if (lost > 0) {
      out.writer.lost(
          Kind.NATIVE,
          lost,
          "About # bytes were allocated too fast, or in too many mappings, to be followed, and any that are still held are missing.");
    }
  }

  @Override
  public void beginFile() {
    for (Block block : blocks) {
      block.owesRestatement = block.bytesInFile > 0;
    }
    dueAt = System.nanoTime();
  }

  /** The hooks stay until {@link #restore}, so that blocks freed meanwhile do not seem held. */
  @Override
  public synchronized void stop() {
    isStopped = true;
  }

  @Override
  public void finish() {
    flush();
    abandon();
  }

  @Override
  public void abandon() {
    MallocSampler.setInterval(0);
    blocks.clear();
  }

  @Override
  public void restore() {
    MallocSampler.setInterval(0);
    MallocSampler.redirect();
    LockSupport.unpark(patrol);
  }

  /** A block changes only after it is written, so running out of heap loses nothing. */
  private void update(long now, long minAgeNanos) {
    for (int index = blocks.size() - 1; index >= 0; index--) {
      Block block = blocks.get(index);
      if (block.owesRestatement) {
        write(
            block, requireNonNull(output).start().nanoTime(), block.count, block.bytesInFile, true);
        block.owesRestatement = false;
      }
      long held = MallocSampler.held(block.token);
      if (held != block.bytesInFile
          && (block.bytesInFile > 0 || now - block.nanoTime >= minAgeNanos)) {
        long count = block.bytesInFile == 0 ? block.count : held == 0 ? -block.count : 0;
        write(
            block,
            block.bytesInFile == 0 ? block.nanoTime : now,
            count,
            held - block.bytesInFile,
            false);
        block.bytesInFile = held;
      }
      if (held == 0) {
        blocks.set(index, blocks.get(blocks.size() - 1));
        blocks.remove(blocks.size() - 1);
        MallocSampler.forget(block.token);
      }
    }
  }

  private void write(Block block, long nanoTime, long count, long bytes, boolean restated) {
    Output out = requireNonNull(output);
    Sample change =
        new Sample(
            Kind.NATIVE,
            out.since(nanoTime),
            block.thread,
            block.stack.number(),
            Kind.NATIVE.labelled(block.stack.library()),
            count,
            bytes);
    out.follow(change, block.context, block.nanoTime, false, restated);
  }

  private void adaptInterval() {
    long least = MIN_INTERVAL_BYTES << Math.min(16, blocks.size() / USUAL_BLOCKS);
    long wanted =
        samples > USUAL_SAMPLES
            ? intervalBytes * Math.min(8, 1 + samples / USUAL_SAMPLES)
            : samples < USUAL_SAMPLES / 4 ? intervalBytes / 2 : intervalBytes;
    intervalBytes = Math.min(MAX_INTERVAL_BYTES, Math.max(least, wanted));
    samples = 0;
    if (!isStopped && patrol.isAlive()) {
      MallocSampler.setInterval(intervalBytes);
    }
  }

  /** The kernel's name, since the thread may be none of Java's. */
  private ThreadIdentity threadOf(int tid) {
    ThreadIdentity known = threads.get(tid);
    if (known == null) {
      String name = KernelThreads.name(tid);
      known =
          new ThreadIdentity(
              name == null ? "thread " + tid : name, ThreadIdentity.NO_ID, tid, false);
      if (threads.size() >= MAX_THREAD_NAMES) {
        threads.clear();
      }
      threads.put(tid, known);
    }
    return known;
  }
}
