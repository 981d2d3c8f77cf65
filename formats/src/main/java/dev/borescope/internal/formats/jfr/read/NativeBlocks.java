package dev.borescope.internal.formats.jfr.read;

import static dev.borescope.internal.formats.jfr.read.ChunkEvents.startOf;

import dev.borescope.internal.formats.foreign.ForeignKinds;
import dev.borescope.internal.formats.foreign.Import;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.StackTree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jdk.jfr.consumer.RecordedEvent;
import org.jspecify.annotations.Nullable;

/**
 * Matches a file's calls of {@code malloc} and {@code free}, from async-profiler. Threads write
 * them out of order, so one chunk's are held, in about 50 bytes each, and then sorted.
 */
final class NativeBlocks {
  private final Import file;
  private final List<Change> changes = new ArrayList<>();
  private final Map<Sample, Sample> sites = new HashMap<>();

  /** By address. */
  private final Map<Long, Change> held = new HashMap<>();

  private long allocated;
  private boolean hasFrees;

  /**
   * @param site a sample without time or worth; null for a free
   */
  private record Change(long time, long address, long bytes, @Nullable Sample site) {}

  NativeBlocks(Import file) {
    this.file = file;
  }

  void addMalloc(RecordedEvent event, Chunk chunk) {
    StackTree stacks = file.profiles.stacks();
    Sample call = chunk.places().sample(ForeignKinds.MALLOC, event, "");
    int stack = call.stack();
    while (stacks.parent(stack) != StackTree.ROOT
        && stacks.leaf(stack).method().name().endsWith("_hook")) {
      stack = stacks.parent(stack);
    }
    Frame caller = stacks.leaf(stack);
    LabelSet labels = Kind.NATIVE.labelled(caller.kind().isJava() ? "" : caller.method().file());
    long bytes = event.getLong("size");
    Import.Part all = chunk.add(call.at(call.time(), stack).with(labels).worth(1, bytes));
    if (chunk.settings().nanos("profiler.Malloc", "nativemem") > 1) {
      String sampled =
          "async-profiler sampled these blocks and gives their own sizes, so bytes are too low.";
      all.warnings.add(sampled);
      file.part(Kind.NATIVE).warnings.add(sampled);
    }
    Sample site = new Sample(Kind.NATIVE, 0, call.thread(), stack, labels, 0, 0);
    changes.add(
        new Change(
            call.time(), event.getLong("address"), bytes, sites.computeIfAbsent(site, it -> it)));
    allocated++;
  }

  void addFree(RecordedEvent event) {
    changes.add(new Change(startOf(event), event.getLong("address"), 0, null));
    hasFrees = true;
  }

  void finishChunk() {
    changes.sort(Comparator.comparingLong(Change::time));
    for (Change change : changes) {
      // An address that is handed out again was freed, even if that was not seen.
      Change ended =
          change.site() == null
              ? held.remove(change.address())
              : held.put(change.address(), change);
      if (ended != null) {
        add(ended, change.time(), -1);
      }
      add(change, change.time(), 1);
    }
    changes.clear();
  }

  void finish() {
    if (allocated > 0) {
      file.part(Kind.NATIVE)
          .warnings
          .add(
              hasFrees
                  ? String.format(
                      Locale.ROOT,
                      "Of the %,d blocks that were allocated, %,d were freed; --kind malloc has them all.",
                      allocated,
                      allocated - held.size())
                  : "The file has no calls of free, so blocks that were freed may seem held.");
    }
  }

  private void add(Change block, long time, int sign) {
    Sample site = block.site();
    if (site != null && file.add(site.at(time, site.stack()).worth(sign, sign * block.bytes()))) {
      file.part(Kind.NATIVE).walks += Math.max(0, sign);
    }
  }
}
