package dev.borescope.internal.report;

import static dev.borescope.internal.report.Incident.MILLIS;
import static dev.borescope.internal.report.TestProfile.java;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Kind.Shape;
import dev.borescope.internal.model.Kind.Unit;
import dev.borescope.internal.model.LabelQuery;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.SampleSink;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.Frame;
import java.util.ArrayList;
import java.util.List;

/**
 * Adds to the {@link Incident} a kind of each shape that no code knows. Each has 40 samples of
 * worker-3, whose call from 3 s to 4 s spans them. Three in four have the first value.
 */
final class NewKinds {
  static final Kind THROWN =
      new Kind("thrown", "exceptions", Unit.COUNT, Shape.INSTANT, "throw", "type");
  static final Kind QUERIES =
      new Kind("query", "SQL", Unit.NANOS, Shape.INTERVAL, "statement", "text", "peer")
          .withoutStacks();
  static final Kind PHASES =
      new Kind("phase", "job phases", Unit.NANOS, Shape.STATE, "visit", "phase");

  /** Its id and its noun are also the names of fields in JSON. */
  static final Kind MAPPED =
      new Kind("file", "mapped files", Unit.BYTES, Shape.LEVEL, "line", "path");

  final Incident incident;
  final List<Sample> samples = new ArrayList<>();

  NewKinds(LabelQuery query) {
    incident = new Incident(query);
    add(THROWN, 0, 1, "Timeout", "Refused");
    add(QUERIES, 20 * MILLIS, 20 * MILLIS, "select <b>", "update");
    add(PHASES, 25 * MILLIS, 25 * MILLIS, "parsing", "saving");
    add(MAPPED, 0, 1_000_000, "/a", "/b");
    incident.call(incident.lane("worker-3"), "shop.Shop.report", "1", 0, 3000, 1000);
  }

  private void add(Kind kind, long nanos, long value, String first, String second) {
    SampleSink sink = new SampleSink(incident.profiles, Incident.FILE);
    Frame frame = kind.hasStacks() ? java("shop.Job.run") : Frame.thread("worker-3");
    int stack = incident.profiles.stacks().add(List.of(frame));
    Source like = incident.profile(Kind.LOCKS).sources().get(0);
    for (int index = 0; index < 40; index++) {
      LabelSet labels =
          kind.labelled(index < 30 ? first : second).with("peer", index < 10 ? "db1" : "");
      long time = like.startNanos() + (3000 + 25 * index) * MILLIS;
      samples.add(
          new Sample(
              kind, time, nanos, ThreadIdentity.named("worker-3"), stack, labels, null, 1, value));
      sink.add(samples.get(samples.size() - 1));
    }
    incident
        .profile(kind)
        .addSource(like.part(like.start(), like.durationNanos(), 40, 40, List.of()));
  }
}
