package dev.borescope.internal.report.causes;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.report.places.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Something that costs the application's work much time. Its texts hold raw names. */
public final class Cause {
  public final Type type;
  public final String text;
  public final List<String> evidence = new ArrayList<>();

  /** What waits because of it, each as a phrase. */
  public final List<String> victims = new ArrayList<>();

  /** The time of threads and queued tasks, with the victims'. */
  long nanos;

  /** Whether that time is yet to be lost, as to a leak. */
  boolean isForecast;

  Site site;
  String resource = "";
  @Nullable Kind kind;
  String label = "";

  /** The samples behind it, which say whom it touches. */
  Amounts parts;

  /** For an executor: the waits for it. */
  Amounts waiters = new Amounts();

  /** Whether it is only the wait of this JVM's own load for its own server. */
  boolean isOwnClient;

  /** Whether tasks pile up because of it, which fills the heap. */
  boolean hasGrowingQueue;

  /** It, as another's victim. */
  String asVictim = "";

  /** The causes that are only its effects. */
  Predicate<Cause> explains = other -> false;

  /** For a pool: what has its threads or connections. */
  Predicate<Cause> isHeldBy = other -> false;

  Cause(Type type, long nanos, String text, Amounts parts, Site site) {
    this.type = type;
    this.nanos = nanos;
    this.text = text;
    this.parts = parts;
    this.site = site;
  }

  /** Adds evidence. An empty sentence is left out. */
  Cause say(String sentence) {
    if (!sentence.isEmpty()) {
      evidence.add(sentence);
    }
    return this;
  }

  /** Names the profile and the label that show it. */
  Cause shownBy(Kind profile, String ownLabel) {
    kind = profile;
    label = ownLabel;
    return this;
  }

  Cause of(String name) {
    resource = name;
    return this;
  }

  boolean is(Type... any) {
    return List.of(any).contains(type);
  }

  boolean isIn(String method) {
    return !method.isEmpty() && site.method.equals(method);
  }

  /** Whether it has a fifth of an amount in an endpoint's requests. */
  boolean weighsOn(String endpoint, long amount) {
    return Stream.of(parts, waiters)
        .anyMatch(it -> 5 * it.where(part -> part.endpoint().equals(endpoint)).value() >= amount);
  }

  /** A victim's time adds to its own. Any other effect is the same time, seen in another way. */
  void absorb(Cause effect) {
    if (effect.asVictim.isEmpty()) {
      nanos = Math.max(nanos, effect.isForecast ? 0 : effect.nanos);
    } else {
      nanos += effect.costNanos();
      victims.add(effect.asVictim);
    }
    victims.addAll(effect.victims);
    hasGrowingQueue |= effect.hasGrowingQueue;
  }

  /** Zero for a leak, which has cost nothing yet. */
  public long costNanos() {
    return isForecast ? 0 : nanos;
  }

  public String method() {
    return site.method;
  }

  public String line() {
    return site.line;
  }

  public String resource() {
    return resource;
  }

  public @Nullable Kind kind() {
    return kind;
  }

  public String label() {
    return label;
  }
}
