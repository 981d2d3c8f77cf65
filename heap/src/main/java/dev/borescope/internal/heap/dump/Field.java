package dev.borescope.internal.heap.dump;

/**
 * A field of an instance or a class.
 *
 * @param offset from the start of an instance's values, or for a static from the start of the body
 * @param slot its place among its owner's references, or -1 for a primitive
 */
public record Field(String owner, String name, ValueType type, long offset, int slot) {
  /** Such as {@code java.util.ArrayList.size}. */
  public String fullName() {
    return owner + "." + name;
  }
}
