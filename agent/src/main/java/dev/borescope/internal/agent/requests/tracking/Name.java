package dev.borescope.internal.agent.requests.tracking;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import org.jspecify.annotations.Nullable;

/** Something that amounts are added up for, such as a statement or the bytes read from a peer. */
public final class Name {
  public final int id;
  public final Kind kind;

  /** All but the endpoint. */
  public final LabelSet labels;

  /** The part of a request's time that this one's is, if any. */
  final @Nullable Name part;

  /**
   * The first that {@link Totals} made for it and an endpoint. Most names have only one endpoint.
   */
  @Nullable Tally first;

  /** Takes what the table of {@link Totals} has no room for. */
  @Nullable Tally overflow;

  /** A bit for each {@link Request#siteHint} that a stack has been taken for. */
  long sitesSeen;

  Name(int id, Kind kind, LabelSet labels, @Nullable Name part) {
    this.id = id;
    this.kind = kind;
    this.labels = labels;
    this.part = part;
  }
}
