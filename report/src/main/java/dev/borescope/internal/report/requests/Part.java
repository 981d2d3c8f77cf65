package dev.borescope.internal.report.requests;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.RequestLabels;
import org.jspecify.annotations.Nullable;

/** What a request's time can go to. Together they are all of it. */
public enum Part {
  CPU(RequestLabels.CPU, "CPU", "on a CPU", Kind.CPU),
  SQL(RequestLabels.SQL, "SQL", "in SQL", Kind.SQL),
  DOWNSTREAM(RequestLabels.DOWNSTREAM, "Downstream", "waiting for peers and files", Kind.IO),
  LOCKS(RequestLabels.LOCKS, "Locks", "waiting for locks", Kind.LOCKS),
  QUEUEING(RequestLabels.QUEUEING, "Queueing", "waiting for a pool", Kind.QUEUE),
  PAUSES(RequestLabels.PAUSES, "Pauses", "stopped for garbage collection", null),
  OTHER("other", "Other", "in other waiting", Kind.WALL);

  /** The value of its label, and its name in JSON. */
  public final String id;

  final String heading;

  /** It follows "spent most of the time". */
  final String phrase;

  /** The profile that has its details. */
  @SuppressWarnings("ImmutableEnumChecker") // A kind is immutable.
  public final @Nullable Kind kind;

  Part(String id, String heading, String phrase, @Nullable Kind kind) {
    this.id = id;
    this.heading = heading;
    this.phrase = phrase;
    this.kind = kind;
  }
}
