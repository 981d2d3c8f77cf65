package dev.borescope.internal.model;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the names that a user may have meant. */
public final class Spelling {
  private static final int SUGGESTIONS = 3;
  private static final int LISTED = 12;

  private record Candidate(String name, int distance) {}

  private Spelling() {}

  /** Ends a message with the names that are near, or failing that with the first few of all. */
  public static String advice(String typed, List<String> names) {
    List<String> near = nearest(typed, names);
    if (!near.isEmpty() || names.isEmpty()) {
      return question(near);
    }
    return "; there are "
        + String.join(", ", names.subList(0, Math.min(LISTED, names.size())))
        + (names.size() > LISTED ? " and " + (names.size() - LISTED) + " more" : "");
  }

  public static String question(List<String> near) {
    return near.isEmpty() ? "" : "; did you mean " + String.join(" or ", near) + "?";
  }

  public static List<String> nearest(String typed, List<String> names) {
    return nearest(typed, names.stream(), name -> name);
  }

  /** Those whose compared part differs in up to a quarter of the letters, the nearest first. */
  public static List<String> nearest(
      String typed, Stream<String> names, UnaryOperator<String> part) {
    String wanted = part.apply(typed).toLowerCase(Locale.ROOT);
    int most = Math.max(1, wanted.length() / 4);
    return names
        .distinct()
        .map(
            name ->
                new Candidate(name, distance(wanted, part.apply(name).toLowerCase(Locale.ROOT))))
        .filter(candidate -> candidate.distance <= most)
        .sorted(
            Comparator.comparingInt(Candidate::distance)
                .thenComparingInt(candidate -> distance(typed, candidate.name)))
        .limit(SUGGESTIONS)
        .map(Candidate::name)
        .toList();
  }

  /** Counts insertions, deletions, changes and swaps of neighbours. */
  private static int distance(String one, String other) {
    int[] older = {};
    int[] previous = IntStream.rangeClosed(0, other.length()).toArray();
    for (int i = 1; i <= one.length(); i++) {
      int[] row = new int[previous.length];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int change = one.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1;
        row[j] = Math.min(previous[j - 1] + change, Math.min(previous[j], row[j - 1]) + 1);
        if (i > 1
            && j > 1
            && one.charAt(i - 1) == other.charAt(j - 2)
            && one.charAt(i - 2) == other.charAt(j - 1)) {
          row[j] = Math.min(row[j], older[j - 2] + 1);
        }
      }
      older = previous;
      previous = row;
    }
    return previous[other.length()];
  }
}
