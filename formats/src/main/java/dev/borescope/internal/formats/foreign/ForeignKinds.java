package dev.borescope.internal.formats.foreign;

import dev.borescope.internal.model.Kind;

/** What other tools measure, and no recorder of ours does. */
public final class ForeignKinds {
  /** All that was allocated outside the heap, whether or not it was freed. */
  public static final Kind MALLOC =
      new Kind(
          "malloc",
          "native allocation",
          Kind.Unit.BYTES,
          Kind.Shape.INSTANT,
          "block",
          Kind.NATIVE.labelKey());

  private ForeignKinds() {}
}
