package dev.borescope.internal.recording;

import dev.borescope.internal.recording.timing.Timings;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What some recordings hold: a profile of each kind, over one tree of stacks. */
public final class Profiles {
  private final StackTree stacks = new StackTree();
  private final Map<Kind, Profile> byKind = new EnumMap<>(Kind.class);
  private final Timings timings = new Timings();

  /** The profile of a kind. It has no sources if no recording has that kind. */
  public Profile of(Kind kind) {
    return byKind.computeIfAbsent(kind, absent -> new Profile(absent, this));
  }

  /** The kinds that some recording has, in order of preference. */
  public List<Kind> kinds() {
    return Arrays.stream(Kind.values()).filter(kind -> !of(kind).sources().isEmpty()).toList();
  }

  /** What goes with {@link Kind#TIME} and {@link Kind#CALLS}, by method. */
  public Timings timings() {
    return timings;
  }

  public StackTree stacks() {
    return stacks;
  }
}
