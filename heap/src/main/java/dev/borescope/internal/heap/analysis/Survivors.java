package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.StackFrame;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.stacks.DisplayNames;
import dev.borescope.internal.model.stacks.Frame;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The sampled objects that recordings of allocation show as alive when a dump was taken. */
public final class Survivors {
  /** The agent writes what a collection has left in one burst, which takes less than this. */
  private static final long BURST_NANOS = 100_000_000;

  /** G1's smallest region is twice this. */
  private static final long LARGE_ARRAY_BYTES = 512 << 10;

  /** The objects of one class from one stack, as estimated from samples. */
  record Group(int stack, long objects, long bytes) {}

  private final Profile profile;
  private final Map<String, List<Group>> byClass = new HashMap<>();
  private final Map<String, List<Group>> unfollowedByClass = new HashMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  /**
   * Takes profiles that have {@link Kind#LIVE} or {@link Kind#ALLOC}. Without a timeline, objects
   * count that were alive as the recordings ended.
   *
   * @param isOwn whether a source is a recording of Borescope's agent
   */
  public Survivors(Heap heap, Profiles profiles, Predicate<Source> isOwn) {
    boolean hasLive =
        profiles.of(Kind.LIVE).rowCount() > 0 || !profiles.kinds().contains(Kind.ALLOC);
    profile = profiles.of(hasLive ? Kind.LIVE : Kind.ALLOC);
    RunCheck run = new RunCheck(heap, profile);
    boolean spansDump = false;
    for (Source source : profile.sources()) {
      String doubt = run.doubt(source, isOwn.test(source));
      if (doubt != null) {
        warnings.add(doubt);
      }
      spansDump |= doubt == null && run.spansDump(source);
      source.warnings().forEach(warning -> warnings.add(source.name() + ": " + warning));
    }
    Stream.ofNullable(run.gap(profile.sources())).forEach(warnings::add);
    if (!hasLive) {
      warnings.add(
          "No recorded object is known to have outlived a collection, so the allocating lines count garbage too.");
    }
    long[] counts = new long[profile.rowCount()];
    long[] values = new long[profile.rowCount()];
    Timeline timeline = profiles.timeline();
    if (spansDump && timeline != null && timeline.of(profile).isWhole()) {
      sumAtDump(heap, timeline.of(profile), counts, values);
    } else {
      Arrays.setAll(counts, profile::count);
      Arrays.setAll(values, profile::value);
    }
    for (int row = 0; row < values.length; row++) {
      if (values[row] > 0) {
        byClass
            .computeIfAbsent(DisplayNames.ofClass(profile.label(row)), name -> new ArrayList<>())
            .add(new Group(profile.stack(row), counts[row], values[row]));
      }
    }
    if (hasLive && warnings.stream().anyMatch(it -> it.contains(Source.UNFOLLOWED_ARRAYS))) {
      addLargeArrays(profiles.of(Kind.ALLOC));
    }
  }

  /** Sentences on whether the recordings are of the dump's run, and on their own faults. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  List<Group> ofClass(String className) {
    return byClass.getOrDefault(DisplayNames.ofClass(className), List.of());
  }

  /** Where large arrays were not followed: all that were allocated, garbage too. */
  List<Group> unfollowedOfClass(String className) {
    return unfollowedByClass.getOrDefault(DisplayNames.ofClass(className), List.of());
  }

  private void addLargeArrays(Profile allocated) {
    warnings.add("The lines for such arrays are those that allocated any of their size.");
    for (int row = 0; row < allocated.rowCount(); row++) {
      if (allocated.value(row) > LARGE_ARRAY_BYTES * allocated.count(row)) {
        unfollowedByClass
            .computeIfAbsent(DisplayNames.ofClass(allocated.label(row)), name -> new ArrayList<>())
            .add(new Group(allocated.stack(row), allocated.count(row), allocated.value(row)));
      }
    }
  }

  /** The Java frames of a group's stack, innermost first. */
  List<StackFrame> frames(Group group) {
    List<StackFrame> frames = new ArrayList<>();
    for (Frame frame : profile.stacks().path(group.stack)) {
      if (frame.kind().isJava()) {
        frames.add(
            new StackFrame(
                frame.method().className(),
                frame.method().name(),
                frame.method().file(),
                frame.line()));
      }
    }
    Collections.reverse(frames);
    return frames;
  }

  /** The agent learns what the dump's own collection left only once the JVM runs again. */
  private static void sumAtDump(Heap heap, Events events, long[] counts, long[] values) {
    long dumpNanos = TimeUnit.MILLISECONDS.toNanos(heap.outline.timeMillis());
    // The error unwinds a stack, so what dies next may be the leak itself.
    boolean keepsDying = Threads.isOutOfMemory(heap);
    long resumed = Long.MAX_VALUE - BURST_NANOS;
    for (int event = 0; event < events.size(); event++) {
      if (events.start(event) >= dumpNanos) {
        resumed = Math.min(resumed, events.start(event));
      }
    }
    for (int event = 0; event < events.size(); event++) {
      long end = keepsDying && events.value(event) < 0 ? dumpNanos : resumed + BURST_NANOS;
      if (events.start(event) <= end) {
        counts[events.row(event)] += events.count(event);
        values[events.row(event)] += events.value(event);
      }
    }
  }
}
