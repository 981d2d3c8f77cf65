package dev.borescope.internal.report.text;

import static java.util.stream.Collectors.joining;

import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.stacks.TypeNames;
import java.util.regex.Pattern;

/** Writes the types of a method's parameters, which tell overloads apart. */
public final class Parameters {
  private static final Pattern PARAMETER = Pattern.compile("(\\[*)(?:L(?:[^;]*/)?([^;/]*);|(.))");

  private Parameters() {}

  /** Such as {@code (String, int[])}. */
  public static String of(Method method) {
    String descriptor = method.descriptor();
    return PARAMETER
        .matcher(descriptor.substring(0, Math.max(0, descriptor.indexOf(')'))).replace("(", ""))
        .results()
        .map(
            type ->
                (type.group(2) != null ? type.group(2) : TypeNames.keyword(type.group(3)))
                    + "[]".repeat(type.group(1).length()))
        .collect(joining(", ", "(", ")"));
  }
}
