package dev.borescope.internal.agent.alloc;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.StackTable;
import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.code.Ownership;
import dev.borescope.jvmti.Jvmti;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * While sampled objects pile up, finds the fields that keep them and how much each keeps. Without
 * it, a cache whose entries die in the old generation looks like a leak until the next old
 * collection. For the feed's thread.
 */
final class Keepers {
  private static final ThreadIdentity JVM = ThreadIdentity.named(ThreadIdentity.JVM);

  /** How much more must have stayed, for the first walk and for each later one. */
  private static final long FIRST_BYTES = 3_000_000;

  private static final long LATER_BYTES = 500_000;

  private static final long LEAST_WRITTEN_BYTES = 100_000;
  private static final long SLICE_NANOS = 5_000_000;
  private static final long LEAST_REST_NANOS = 2_000_000_000;

  /** Once walks have had this much CPU time, they take at most 1% of a CPU. */
  private static final long FREE_NANOS = 600_000_000;

  private static final int REST_FACTOR = 100;
  private static final int EARLY_REST_FACTOR = 6;

  /** More new classes than this, between two looks, show a JVM that is still starting. */
  private static final int STARTING_CLASSES = 100;

  private static final long STARTING_REST_NANOS = 400_000_000;

  private final Jvmti jvmti;
  private final Ownership ownership;
  private final Survivors survivors;

  /** The feed rests in a full heap, and a walk must not then keep what the application drops. */
  private @Nullable SoftReference<Search> search;

  private long dueAt = System.nanoTime();
  private long leastBytes;
  private long wantedBytes = FIRST_BYTES;
  private long spentNanos;
  private int classes;

  private record Find(Survivors.Followed sample, Keeper keeper) {}

  /** One walk, and the samples that it has met. */
  private final class Search implements FieldWalk.Visitor {
    final long startedAt = System.nanoTime();
    final FieldWalk walk;
    final List<Find> finds = new ArrayList<>();
    long cpuNanos;

    private final Map<Integer, Survivors.Followed> samples = survivors.byHash();

    /** Sorted. Asking the map would box each object's hash. */
    private final int[] hashes = new int[samples.size()];

    Search(List<Class<?>> loaded) {
      walk = new FieldWalk(jvmti, loaded, ownership, this);
      int index = 0;
      for (int hash : samples.keySet()) {
        hashes[index++] = hash;
      }
      Arrays.sort(hashes);
    }

    @Override
    public void visit(Object object, int hash, Keeper keeper) {
      Survivors.Followed sample = Arrays.binarySearch(hashes, hash) < 0 ? null : samples.get(hash);
      if (sample != null && sample.is(object)) {
        finds.add(new Find(sample, keeper));
      }
    }
  }

  Keepers(Jvmti jvmti, Ownership ownership, Survivors survivors) {
    this.jvmti = jvmti;
    this.ownership = ownership;
    this.survivors = survivors;
  }

  /** Does a slice of work, if any is due. Returns how long to wait for the next. */
  long work(Output output) {
    long now = System.nanoTime();
    long cpuBefore = Linux.threadCpuNanos(Linux.tid());
    SoftReference<Search> held = search;
    // A slice that runs out of heap ends its walk.
    search = null;
    Search current = held == null ? startIfDue(now) : held.get();
    if (current == null) {
      return Output.CALM_WAIT_NANOS;
    }
    boolean goesOn = true;
    while (goesOn && System.nanoTime() - now < SLICE_NANOS) {
      for (int step = 0; step < 64 && goesOn; step++) {
        goesOn = current.walk.step();
      }
    }
    long cpuNanos = Linux.threadCpuNanos(Linux.tid()) - cpuBefore;
    current.cpuNanos += cpuNanos;
    spentNanos += cpuNanos;
    long rest = (spentNanos < FREE_NANOS ? EARLY_REST_FACTOR : REST_FACTOR) * current.cpuNanos;
    dueAt = now + Math.max(LEAST_REST_NANOS, rest);
    if (goesOn) {
      search = new SoftReference<>(current);
      return SLICE_NANOS;
    }
    ObjectGraph.end();
    write(current, output);
    return Output.CALM_WAIT_NANOS;
  }

  void close() {
    search = null;
    ObjectGraph.end();
  }

  private @Nullable Search startIfDue(long now) {
    if (now - dueAt < 0) {
      return null;
    }
    long staying = survivors.stayingBytes(now);
    leastBytes = Math.min(leastBytes, staying);
    if (staying - leastBytes < wantedBytes) {
      return null;
    }
    List<Class<?>> loaded = jvmti.classes().loaded();
    boolean isStarting = loaded.size() - classes > STARTING_CLASSES;
    classes = loaded.size();
    dueAt = now + (isStarting ? STARTING_REST_NANOS : LEAST_REST_NANOS);
    if (isStarting || !ObjectGraph.begin()) {
      return null;
    }
    leastBytes = staying;
    wantedBytes = LATER_BYTES;
    return new Search(loaded);
  }

  private static void write(Search done, Output output) {
    long time = Math.max(0, output.since(done.startedAt));
    Set<Keeper> named = new LinkedHashSet<>();
    for (Keeper keeper : done.walk.keepers) {
      Keeper settled = keeper.settled();
      named.add(settled);
      if (!settled.equals(keeper)) {
        settled.takeOver(keeper);
      }
    }
    for (Keeper keeper : named) {
      if (keeper.bytes >= LEAST_WRITTEN_BYTES && !keeper.isCut) {
        output.write(sample(JvmKinds.KEPT, time, time, StackTable.EMPTY, keeper, keeper.bytes));
      }
    }
    for (Find find : done.finds) {
      Survivors.Followed found = find.sample;
      Keeper keeper = find.keeper.settled();
      long from = keeper.isSeenFairly() ? output.since(found.measurement.nanoTime()) : 0;
      output.write(
          sample(
              JvmKinds.FOUND,
              Math.max(0, from),
              time,
              found.kept.number(),
              keeper,
              found.measurement.value()));
    }
  }

  private static Sample sample(
      Kind kind, long from, long to, int stack, Keeper keeper, long bytes) {
    return new Sample(
        kind,
        from,
        Math.max(0, to - from),
        JVM,
        stack,
        kind.labelled(keeper.name()),
        null,
        1,
        bytes);
  }
}
