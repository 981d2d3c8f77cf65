package dev.borescope.internal.heap.analysis;

import java.util.List;

/**
 * A line that, by a recording, allocated surviving objects like a suspect's: of one of its classes,
 * and for arrays of a like size. Samples do not say which holder an object went to.
 *
 * @param line the innermost frame of the application's that is not the object's own constructor
 * @param liveBytes estimated from samples, wherever the objects are held
 * @param heldShare how much of all such objects in the dump the suspect has, from 0 to 1
 * @param stack that of most of the bytes, innermost frame first
 */
public record Origin(
    String className,
    String line,
    long liveBytes,
    long liveObjects,
    double heldShare,
    List<String> stack) {}
