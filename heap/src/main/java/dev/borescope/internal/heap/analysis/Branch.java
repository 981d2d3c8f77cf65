package dev.borescope.internal.heap.analysis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of the dominator tree: one object, or like siblings.
 *
 * @param field the dominator's field that holds them; empty if they are in no one field
 * @param id that of the largest
 * @param largestField the field that holds the largest, if the others may be in different ones
 * @param objects the siblings
 * @param nested further objects of their class directly below them, as in a linked list
 * @param moreObjects the children that are not listed
 */
public record Branch(
    String field,
    String className,
    @Nullable String name,
    @Nullable String id,
    @Nullable String largestField,
    long objects,
    long nested,
    long shallowBytes,
    long retainedBytes,
    List<Branch> children,
    long moreObjects,
    long moreBytes) {
  public String title() {
    return Labels.title(className, name);
  }
}
