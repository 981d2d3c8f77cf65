package dev.borescope.internal.heap.graph;

import dev.borescope.internal.heap.dump.Layout;
import java.util.List;

/**
 * What the first pass learned that no other section of an index holds.
 *
 * @param bytes of all objects, reachable or not
 * @param repeatedIds records that were dropped because another has their id
 * @param statedRoots the roots that the dump names; any more were added because it is cut off
 * @param hasSites false if no object says where it was allocated
 * @param cutArrays those that were too long for the JVM to write whole
 */
public record Facts(
    Layout layout,
    int dumpObjects,
    long bytes,
    long repeatedIds,
    int statedRoots,
    boolean hasSites,
    long cutArrays) {
  @SuppressWarnings("EnumOrdinal") // The index's version changes with the bases.
  static Facts of(long[] stored) {
    Layout.Basis basis = Layout.Basis.values()[(int) stored[0]];
    Layout layout =
        new Layout(basis, (int) stored[1], (int) stored[2], (int) stored[3], (int) stored[4]);
    return new Facts(
        layout, (int) stored[5], stored[6], stored[7], (int) stored[8], stored[9] != 0, stored[10]);
  }

  long[] stored() {
    return new long[] {
      List.of(Layout.Basis.values()).indexOf(layout.basis()),
      layout.headerBytes(),
      layout.referenceBytes(),
      layout.arrayHeaderBytes(),
      layout.alignment(),
      dumpObjects,
      bytes,
      repeatedIds,
      statedRoots,
      hasSites ? 1 : 0,
      cutArrays
    };
  }
}
