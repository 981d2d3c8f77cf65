package dev.borescope.internal.heap.analysis;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.model.code.Owner;
import dev.borescope.internal.model.code.Ownership;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A way from a root to some objects.
 *
 * @param root why the first step's object is a root
 * @param holder the place on it that a programmer would look at, such as {@code Cart.items}
 * @param objects how many are reached this way
 * @param strong whether no step is a weak, soft, phantom or final reference
 */
public record Route(String root, String holder, long objects, boolean strong, List<Step> steps) {
  /**
   * A reference and what it leads to.
   *
   * @param field empty for the root
   * @param id null if several objects are here
   * @param further how many more steps, in a recursive structure, are folded into this one. It is
   *     {@link #SOME} if that differs between the objects.
   */
  public record Step(
      String field,
      String className,
      @Nullable String name,
      @Nullable String id,
      boolean weak,
      long further) {
    public static final long SOME = -1;

    public String title() {
      return Labels.title(className, name);
    }
  }

  static Route of(
      String root, long objects, boolean strong, List<Step> steps, Ownership ownership) {
    return new Route(
        root, holder(steps, ownership).orElse("a root (" + root + ")"), objects, strong, steps);
  }

  /**
   * The last field or frame of the application's, or else of a library's, or else the last static
   * field.
   */
  static Optional<String> holder(List<Step> steps, Ownership ownership) {
    String best = null;
    Owner bestOwner = Owner.JDK;
    for (int at = 1; at < steps.size(); at++) {
      Step owner = steps.get(at - 1);
      String field = steps.get(at).field;
      boolean isStatic = owner.className.equals("java.lang.Class") && owner.name != null;
      String className = isStatic ? requireNonNull(owner.name) : owner.className;
      if (field.startsWith("<local")) {
        String thread = owner.name == null ? "" : " of thread \"" + owner.name + "\"";
        best = "a local variable" + field.substring("<local".length(), field.length() - 1) + thread;
      } else if (field.startsWith("<") && !field.startsWith("<resolved")) {
        // What led to a class or its loader does not hold what that holds.
        bestOwner = Owner.JDK;
      } else if (!field.isEmpty() && !field.startsWith("[")) {
        Owner whose = ownership.of(className);
        if (!bestOwner.outranks(whose) && (whose != Owner.JDK || isStatic || best == null)) {
          bestOwner = whose;
          best = className + "." + field;
        }
      }
    }
    return Optional.ofNullable(best);
  }
}
