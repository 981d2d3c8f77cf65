package dev.borescope.internal.heap.analysis;

import dev.borescope.internal.heap.dump.Type;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.code.Ownership;
import dev.borescope.internal.model.stacks.DisplayNames;
import dev.borescope.internal.model.stacks.Frame;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells, as far as can be told, whether a recording is of the JVM that a dump is of. */
final class RunCheck {
  /**
   * The agent's class, under each name that a stored dump may have. Once loaded it stays, and its
   * static fields say what was recorded.
   */
  private static final Set<String> AGENT =
      Set.of(
          "dev.borescope.internal.agent.feed.Recording", "dev.borescope.internal.agent.Recording");

  private static final String OTHER_LINES = " Its lines may not be those that filled this heap.";

  private final Heap heap;
  private final @Nullable Type agent;
  private final boolean sharesNoClass;

  /** A text dump has no time. */
  private final @Nullable Instant taken;

  RunCheck(Heap heap, Profile profile) {
    this.heap = heap;
    agent =
        heap.types.all().stream().filter(type -> AGENT.contains(type.name)).findAny().orElse(null);
    taken = heap.outline.isText() ? null : Instant.ofEpochMilli(heap.outline.timeMillis());
    Set<String> recorded = new HashSet<>();
    for (Frame frame : profile.stacks().frames()) {
      if (frame.kind().isJava() && !Ownership.isJdk(frame.method().className())) {
        recorded.add(frame.method().className());
      }
    }
    sharesNoClass =
        !recorded.isEmpty()
            && heap.types.all().stream()
                .noneMatch(type -> recorded.contains(DisplayNames.ofClass(type.name)));
  }

  /** Returns a sentence, or null if the recording is of the dump's run and began before it. */
  @Nullable String doubt(Source source, boolean isOwn) {
    String other = source.name() + " is not of the same run as the dump: ";
    if (sharesNoClass) {
      return other + "the dump has none of its application's classes." + OTHER_LINES;
    }
    long pid = agentField("recordedPid");
    if (isOwn && pid != 0 && pid != source.pid()) {
      return other
          + "it is of process "
          + source.pid()
          + ", and the dump of "
          + pid
          + "."
          + OTHER_LINES;
    }
    if (isOwn && taken != null && source.start().isAfter(taken)) {
      return source.name()
          + " began "
          + span(taken, source.start())
          + " after the dump was taken. It may be of another run, and its lines are those of later objects.";
    }
    if (isOwn && taken != null && agent == null && !heap.outline.isCutOff()) {
      return other + "the dump's JVM had never been recorded." + OTHER_LINES;
    }
    if (isOwn && source.start().toEpochMilli() < agentField("firstStartMillis")) {
      return other + "it began before the dump's JVM was first recorded." + OTHER_LINES;
    }
    return isOwn && pid != 0
        ? null
        : "Nothing says whether " + source.name() + " is of the same run as the dump.";
  }

  boolean spansDump(Source source) {
    return taken != null && source.start().plusNanos(source.durationNanos()).isAfter(taken);
  }

  /** Returns a sentence if the last of some recordings ended a second or more before the dump. */
  @Nullable String gap(List<Source> sources) {
    Instant end =
        sources.stream()
            .filter(source -> !source.start().equals(Instant.EPOCH))
            .map(source -> source.start().plusNanos(source.durationNanos()))
            .max(Comparator.naturalOrder())
            .orElse(null);
    return taken == null || end == null || end.plusSeconds(1).isAfter(taken)
        ? null
        : "The recording of allocation ended "
            + span(end, taken)
            + " before the dump was taken. Its lines are those of the objects that were alive then,"
            + " and later ones have none.";
  }

  /** Zero if the dump does not have it. */
  private long agentField(String name) {
    return Statics.number(heap, Statics.field(agent, name));
  }

  private static String span(Instant from, Instant to) {
    Duration span = Duration.between(from, to);
    return span.toMinutes() < 2
        ? Math.max(1, span.toSeconds()) + " s"
        : span.toHours() < 2 ? span.toMinutes() + " minutes" : span.toHours() + " hours";
  }
}
