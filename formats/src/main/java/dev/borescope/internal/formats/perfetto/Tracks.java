package dev.borescope.internal.formats.perfetto;

import dev.borescope.internal.formats.foreign.Export;
import dev.borescope.internal.formats.foreign.Extent;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.Timeline;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives processes and threads their tracks. Perfetto knows each by its id, so where that is unknown
 * or taken, as by another host's, one is made up. The files of a rotation make one process.
 */
final class Tracks {

  /** Rotated files overlap by the few milliseconds that it takes to switch. */
  private static final long OVERLAP_NANOS = 200_000_000;

  /** Each thread is a row of the UI, so further virtual threads of a process share one. */
  private static final int MAX_VIRTUAL_THREADS = 1000;

  private final Packets packets;
  private final List<Jvm> jvms = new ArrayList<>();
  private final Set<Long> taken = new HashSet<>();
  private long lastMadeId = ThreadIdentity.KERNEL_ID_LIMIT;

  /** A process or a thread, or the many threads that share a track. */
  record Owner(long id, long track, boolean isShared) {}

  private record Row(int number, long freeAt) {}

  Tracks(Packets packets) {
    this.packets = packets;
  }

  Jvm jvmOf(Extent extent) throws IOException {
    for (Jvm jvm : jvms) {
      if (jvm.continuesWith(extent)) {
        jvm.extents.add(extent);
        return jvm;
      }
    }
    Jvm jvm = new Jvm(extent);
    jvms.add(jvm);
    return jvm;
  }

  private long idFor(long real) {
    return real > 0 && real < ThreadIdentity.KERNEL_ID_LIMIT && taken.add(real)
        ? real
        : ++lastMadeId;
  }

  /** One process. */
  final class Jvm {
    final Owner process;

    private final List<Extent> extents = new ArrayList<>();
    private final Map<List<Object>, Owner> threads = new HashMap<>();
    private final Map<List<Object>, Long> children = new HashMap<>();

    /** By owner and name of track: when each of its rows is free. */
    private final Map<List<Object>, Queue<Row>> rows = new HashMap<>();

    private final Map<Kind, Long> counters = new HashMap<>();
    private int virtualThreads;
    private @Nullable Owner shared;

    private Jvm(Extent extent) throws IOException {
      extents.add(extent);
      Source source = extent.source();
      long pid = idFor(source.pid());
      List<String> labels =
          source.labels().entrySet().stream().map(it -> it.getKey() + "=" + it.getValue()).toList();
      String name = source.program().isEmpty() ? source.name() : source.program();
      process = new Owner(pid, packets.process(pid, name, labels), false);
    }

    /** The thread of each of one file's lanes. */
    List<Owner> threads(List<Timeline.Lane> lanes) throws IOException {
      List<Owner> owners = new ArrayList<>();
      Map<List<Object>, Integer> repeats = new HashMap<>();
      for (Timeline.Lane lane : lanes) {
        // One file of a rotation may have only the kernel's id, and two lanes may have none.
        boolean inKernel = lane.kernelId() != ThreadIdentity.NO_ID;
        List<Object> name = List.of(lane.thread(), inKernel ? lane.kernelId() : -lane.javaId());
        List<Object> key = List.of(name, repeats.merge(name, 1, Integer::sum));
        Owner thread = threads.get(key);
        if (thread == null) {
          thread = lane.virtual() && ++virtualThreads > MAX_VIRTUAL_THREADS ? shared() : own(lane);
          threads.put(key, thread);
        }
        owners.add(thread);
      }
      return owners;
    }

    private Owner own(Timeline.Lane lane) throws IOException {
      long tid = idFor(lane.kernelId());
      String id = lane.javaId() == ThreadIdentity.NO_ID ? "" : "Java thread #" + lane.javaId();
      String name = lane.virtual() ? lane.thread() + " #" + lane.javaId() : lane.thread();
      return new Owner(tid, packets.thread(process.id(), tid, name, id), false);
    }

    private Owner shared() throws IOException {
      if (shared == null) {
        long tid = idFor(ThreadIdentity.NO_ID);
        shared =
            new Owner(tid, packets.thread(process.id(), tid, "More virtual threads", ""), true);
      }
      return shared;
    }

    long counter(Kind kind) throws IOException {
      Long track = counters.get(kind);
      if (track == null) {
        track = packets.counter(process.track(), Export.titleOf(kind), kind.unit());
        counters.put(kind, track);
      }
      return track;
    }

    /** A track under a process or thread. The UI shows the rows of one name together. */
    long child(Owner owner, String name, int row) throws IOException {
      List<Object> key = List.of(owner, name, row);
      Long track = children.get(key);
      if (track == null) {
        track = packets.track(owner.track(), name);
        children.put(key, track);
      }
      return track;
    }

    /** Slices on one track must nest, so one that may overlap the last goes on a further row. */
    long freeTrack(Owner owner, String name, long start, long end) throws IOException {
      Queue<Row> queue =
          rows.computeIfAbsent(
              List.of(owner, name),
              absent -> new PriorityQueue<>(Comparator.comparingLong(Row::freeAt)));
      boolean free = !queue.isEmpty() && queue.element().freeAt() <= start;
      int row = free ? queue.remove().number() : queue.size();
      queue.add(new Row(row, end));
      return child(owner, name, row);
    }

    private boolean continuesWith(Extent next) {
      Source known = extents.get(0).source();
      return !known.isForeign()
          && known.pid() == next.source().pid()
          && known.program().equals(next.source().program())
          && known.labels().equals(next.source().labels())
          && extents.stream()
              .allMatch(
                  it ->
                      Math.min(it.end(), next.end()) - Math.max(it.start(), next.start())
                          < OVERLAP_NANOS);
    }
  }
}
