package dev.borescope.internal.formats.foreign;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelQuery;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.LabelSet.Label;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Timeline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a profile has for one stack, thread, set of labels and span, for a format without times.
 *
 * @param stack in the profile's tree
 * @param labels its own, its thread's name and the {@link SpanLabels}
 */
public record Sum(int stack, LabelSet labels, long count, long value) {
  /**
   * A recording's spans are known only if it has a timeline.
   *
   * @param shared labels to add wherever a sample lacks their keys
   */
  public static List<Sum> of(Profile profile, Map<String, String> shared) {
    List<LabelSet> sets = profile.groups().stream().map(group -> labelsOf(group, shared)).toList();
    Map<Sum, Sum> sums = new LinkedHashMap<>();
    for (TimedAmount part : partsOf(profile)) {
      int stack = profile.stack(part.row());
      LabelSet labels = SpanLabels.with(sets.get(profile.group(part.row())), part.span());
      sums.merge(
          new Sum(stack, labels, 0, 0),
          new Sum(stack, labels, part.count(), part.value()),
          (a, b) -> new Sum(stack, a.labels, a.count + b.count, a.value + b.value));
    }
    return List.copyOf(sums.values());
  }

  /** A level may fall in another span than the one in which it rose, so it is not split by span. */
  private static List<TimedAmount> partsOf(Profile profile) {
    Timeline timeline = profile.family().timeline();
    List<TimedAmount> parts = new ArrayList<>();
    if (timeline != null && profile.kind().shape() != Kind.Shape.LEVEL) {
      TimedAmount.all(timeline.of(profile)).stream()
          .filter(it -> it.span() != null)
          .forEach(parts::add);
    }
    parts.addAll(TimedAmount.rest(profile, parts));
    return parts;
  }

  private static LabelSet labelsOf(Profile.Group group, Map<String, String> shared) {
    Map<String, String> implied = new HashMap<>(shared);
    if (!group.thread().equals(Profile.UNKNOWN_THREAD)) {
      implied.put(LabelQuery.THREAD, group.thread());
    }
    List<Label> labels = new ArrayList<>(group.labels().labels());
    labels.forEach(label -> implied.remove(label.key()));
    implied.forEach((key, value) -> labels.add(new Label(key, value)));
    return LabelSet.of(labels);
  }
}
