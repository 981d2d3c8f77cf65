package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.Events;
import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.report.places.Amounts;
import dev.borescope.internal.report.places.Amounts.Part;
import dev.borescope.internal.report.places.Places;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** What the agent's walks of the heap say: which fields keep survivors, and whether they grow. */
final class Keepers {
  /**
   * A field, or a thread, under which sampled objects were found.
   *
   * @param sizes the bytes under it, by the time of each walk that saw them all
   */
  record Keeper(Amounts found, NavigableMap<Long, Long> sizes) {
    String name() {
      return found.name.contains(" ") ? found.name : Places.brief(found.name);
    }

    boolean isMeasured() {
      return sizes.size() >= 2;
    }

    /**
     * In bytes a second: overall, or lately if that is less. A cache that has filled up stops
     * growing, and one that is swept now and then falls back.
     */
    double rate() {
      return isMeasured()
          ? Math.min(rateSince(sizes.firstKey()), rateSince(sizes.lowerKey(sizes.lastKey())))
          : 0;
    }

    long first() {
      return sizes.firstEntry().getValue();
    }

    long last() {
      return sizes.lastEntry().getValue();
    }

    long nanos() {
      return sizes.lastKey() - sizes.firstKey();
    }

    private double rateSince(long time) {
      return 1e9 * (last() - sizes.getOrDefault(time, 0L)) / (sizes.lastKey() - time);
    }
  }

  private static final double CHANCE = 0.002;

  private final Scene scene;
  private final List<Keeper> all;

  Keepers(Scene scene, Scene.Run run) {
    this.scene = scene;
    Map<String, NavigableMap<Long, Long>> sizes = new HashMap<>();
    Events events = scene.eventsOf(JvmKinds.KEPT);
    for (int event = 0; events != null && event < events.size(); event++) {
      if (events.start(event) >= run.from() && events.start(event) <= run.to()) {
        sizes
            .computeIfAbsent(events.label(event), name -> new TreeMap<>())
            .merge(events.start(event), events.value(event), Long::sum);
      }
    }
    all =
        scene.of(JvmKinds.FOUND).by(Part::label).stream()
            .map(found -> new Keeper(found, sizes.getOrDefault(found.name, new TreeMap<>())))
            .toList();
  }

  Optional<Keeper> fastest() {
    return all.stream().filter(Keeper::isMeasured).max(Comparator.comparingDouble(Keeper::rate));
  }

  /** The one that has most of what was found of a method's objects. */
  Optional<Keeper> of(String method) {
    return all.stream()
        .filter(it -> bytesFrom(method, it) > 0)
        .max(Comparator.comparingLong(it -> bytesFrom(method, it)));
  }

  /** Whether one method's survivors are garbage, since their keeper drops as much as it takes. */
  boolean areDropped(Amounts survivors) {
    return of(survivors.name)
        .filter(
            it ->
                (it.isMeasured() && 4 * it.rate() < scene.perSecond(survivors.value()))
                    || turnsOver(it, survivors.name))
        .isPresent();
  }

  /**
   * Whether it lets its objects go after a while. Its size then follows the load, so it takes a
   * large growth to show a backlog.
   */
  boolean turnsOver(Keeper keeper) {
    return turnsOver(keeper, keeper.found.largest(scene::method).name);
  }

  private boolean turnsOver(Keeper keeper, String method) {
    return areAllYoung(method) && !(keeper.isMeasured() && 2 * keeper.last() >= 3 * keeper.first());
  }

  /** Whether the last walk found none of the method's older objects. */
  private boolean areAllYoung(String method) {
    Events found = scene.eventsOf(JvmKinds.FOUND);
    Map<Long, LongSummaryStatistics> birthsByWalk = new HashMap<>();
    for (int event = 0; found != null && event < found.size(); event++) {
      if (scene.places.method(found.stack(event)).equals(method)) {
        birthsByWalk
            .computeIfAbsent(
                found.start(event) + found.nanos(event), walk -> new LongSummaryStatistics())
            .accept(found.start(event));
      }
    }
    return birthsByWalk.entrySet().stream()
        .max(Map.Entry.comparingByKey())
        .filter(
            last -> {
              double older = bytesUntil(last.getValue().getMin(), method);
              double all = bytesUntil(last.getKey(), method);
              // Had all stayed, that is the chance that none of those found is older.
              return Math.pow(1 - older / all, (double) last.getValue().getCount()) < CHANCE;
            })
        .isPresent();
  }

  private long bytesUntil(long time, String method) {
    double part = Math.max(0, (double) (time - scene.from) / (scene.to - scene.from));
    return scene.within(Kind.ALLOC, 0, part).where(it -> scene.method(it).equals(method)).value();
  }

  private long bytesFrom(String method, Keeper keeper) {
    return keeper.found.where(part -> scene.method(part).equals(method)).value();
  }
}
