package dev.borescope.internal.heap.analysis;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Numbers, names and lists, as the descriptions of suspects have them. */
final class Words {
  private Words() {}

  static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  /** To begin a sentence. */
  static String many(long count, String className) {
    return (count == 1 ? "One" : number(count)) + " " + className;
  }

  static String size(long bytes) {
    return bytes < 1e6
        ? Math.round(bytes / 1e3) + " kB"
        : bytes < 1e9
            ? Math.round(bytes / 1e6) + " MB"
            : String.format(Locale.ROOT, "%.1f GB", bytes / 1e9);
  }

  /** A part of a sample. */
  static String share(long part, long whole) {
    return part == whole ? "all" : "about " + 100 * part / whole + "%";
  }

  static String list(List<String> items) {
    int last = items.size() - 1;
    return last < 1
        ? String.join("", items)
        : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
  }

  /** The class whose code has a lambda, or the same class if it is no lambda. */
  static String host(String className) {
    int lambda = className.indexOf("$$Lambda");
    return lambda < 0 ? className : className.substring(0, lambda);
  }

  /** Names the objects of a class. A lambda's own name is only a number. */
  static String objects(String className) {
    String host = host(className);
    return host.equals(className) ? className : "lambdas of " + host;
  }

  /** Null if there are none. Of several that are as common, the first in the alphabet. */
  static @Nullable String commonest(List<String> words) {
    Map<String, Integer> counts = new TreeMap<>();
    for (String word : words) {
      counts.put(word, counts.getOrDefault(word, 0) + 1);
    }
    String best = null;
    int most = 0;
    for (Map.Entry<String, Integer> count : counts.entrySet()) {
      if (count.getValue() > most) {
        most = count.getValue();
        best = count.getKey();
      }
    }
    return best;
  }
}
