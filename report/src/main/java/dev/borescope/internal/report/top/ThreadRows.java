package dev.borescope.internal.report.top;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;

import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.threads.ThreadPoll;
import dev.borescope.internal.model.threads.ThreadPoll.State;
import dev.borescope.internal.recording.bore.Bore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Joins a poll of the threads with the samples. A platform thread's CPU is from its clock. A
 * virtual one has no clock, so its CPU is from samples, and is also in its carrier's.
 */
public final class ThreadRows {
  /**
   * A platform or virtual thread.
   *
   * @param id {@code NOBODY} for one that runs no Java
   * @param tid zero for a virtual one
   * @param state null for a virtual one that only samples showed, and that may have ended
   * @param totalNanos since it started; zero for a virtual one
   * @param busyIn the most telling method of its samples
   */
  public record Row(
      long id,
      int tid,
      String name,
      @Nullable State state,
      double cores,
      long totalNanos,
      @Nullable Method busyIn) {
    public String pool() {
      return ThreadIdentity.poolOf(name);
    }
  }

  /** Threads whose names differ only in the number at their end. */
  public static final class Pool {
    public final String name;
    public final boolean isVirtual;
    private final Map<State, Integer> counts = new EnumMap<>(State.class);
    private double cores;
    private @Nullable Method busyIn;

    Pool(String name, boolean isVirtual) {
      this.name = name;
      this.isVirtual = isVirtual;
    }

    public double cores() {
      return cores;
    }

    public @Nullable Method busyIn() {
      return busyIn;
    }

    public int size() {
      return count(State.values());
    }

    public int count(State... states) {
      int sum = 0;
      for (State state : states) {
        sum += counts.getOrDefault(state, 0);
      }
      return sum;
    }
  }

  /** Smaller differences are noise, and would hide a blocked thread among idle ones. */
  private static final double NOTABLE_CORES = 0.001;

  private static final Comparator<Row> BUSIEST_FIRST =
      Comparator.<Row>comparingLong(row -> -Math.round(row.cores() / NOTABLE_CORES))
          .thenComparing(Row::state, Comparator.nullsLast(Comparator.naturalOrder()))
          .thenComparingLong(row -> -row.totalNanos())
          .thenComparingLong(Row::id);

  /** Without Borescope's own. */
  public final List<Row> platform = new ArrayList<>();

  /** Those with samples, and the census's examples. */
  public final List<Row> virtual = new ArrayList<>();

  public final List<Pool> pools;

  final Pool allPlatform = new Pool("", false);
  final Pool allVirtual = new Pool("", true);

  // The parts of the process's CPU, in cores.
  double javaCores;
  double nativeCores;
  double ownCores;
  final double processCores;

  private final Map<PoolKey, Pool> byKey = new HashMap<>();

  private record PoolKey(String name, boolean isVirtual) {}

  ThreadRows(ThreadPoll poll, HotMethods methods) {
    processCores = Snapshot.shareOf((double) poll.cpuNanos(), (double) poll.windowNanos());
    addPlatform(poll, methods);
    addVirtual(poll.virtual(), methods);
    methods
        .busiestBy(
            it -> new PoolKey(ThreadIdentity.poolOf(it.thread().name()), it.thread().virtual()))
        .forEach(
            (key, method) -> {
              Pool pool = byKey.get(key);
              if (pool != null) {
                pool.busyIn = method;
              }
            });
    platform.sort(BUSIEST_FIRST);
    virtual.sort(BUSIEST_FIRST);
    pools =
        byKey.values().stream()
            .sorted(
                Comparator.<Pool>comparingLong(pool -> -Math.round(pool.cores / NOTABLE_CORES))
                    .thenComparingInt(pool -> -pool.count(State.BLOCKED, State.PINNED))
                    .thenComparingInt(pool -> -pool.size())
                    .thenComparing(pool -> pool.name))
            .toList();
  }

  /** What threads used that ended before the poll, and so have no row. */
  double endedCores() {
    return Math.max(0, processCores - javaCores - nativeCores - ownCores);
  }

  private void addPlatform(ThreadPoll poll, HotMethods methods) {
    Map<Integer, Method> busiest = methods.busiestBy(sample -> (int) sample.thread().kernelId());
    for (ThreadPoll.Platform it : poll.threads()) {
      double cores = Snapshot.shareOf((double) it.recentNanos(), (double) poll.windowNanos());
      if (Bore.isOwnThread(it.name())) {
        ownCores += cores;
        continue;
      }
      javaCores += it.id() == NOBODY ? 0 : cores;
      nativeCores += it.id() == NOBODY ? cores : 0;
      Row row =
          new Row(
              it.id(),
              it.tid(),
              it.name(),
              it.state(),
              cores,
              it.totalNanos(),
              busiest.get(it.tid()));
      platform.add(row);
      for (Pool pool : List.of(allPlatform, poolNamed(row.pool(), false))) {
        pool.counts.merge(it.state(), 1, Integer::sum);
        pool.cores += cores;
      }
    }
  }

  private void addVirtual(ThreadPoll.Census census, HotMethods methods) {
    for (ThreadPoll.Count count : census.counts()) {
      for (Pool pool : List.of(allVirtual, poolNamed(count.pool(), true))) {
        pool.counts.merge(count.state(), count.threads(), Integer::sum);
      }
    }
    Map<Long, String> names = new HashMap<>();
    Map<Long, State> states = new HashMap<>();
    Map<Long, Double> cores = new HashMap<>();
    for (Sample sample : methods.samples()) {
      ThreadIdentity thread = sample.thread();
      if (thread.virtual()) {
        double used = methods.cores(sample.value());
        names.put(thread.javaId(), thread.orUnnamed().name());
        cores.merge(thread.javaId(), used, Double::sum);
        poolNamed(ThreadIdentity.poolOf(thread.name()), true).cores += used;
        allVirtual.cores += used;
      }
    }
    for (ThreadPoll.Virtual it : census.examples()) {
      names.put(it.id(), it.name().isEmpty() ? ThreadIdentity.UNNAMED : it.name());
      states.put(it.id(), it.state());
    }
    Map<Long, Method> busiest =
        methods.busiestBy(sample -> sample.thread().virtual() ? sample.thread().javaId() : null);
    names.forEach(
        (id, name) ->
            virtual.add(
                new Row(
                    id, 0, name, states.get(id), cores.getOrDefault(id, 0.0), 0, busiest.get(id))));
  }

  private Pool poolNamed(String name, boolean isVirtual) {
    return byKey.computeIfAbsent(new PoolKey(name, isVirtual), key -> new Pool(name, isVirtual));
  }
}
