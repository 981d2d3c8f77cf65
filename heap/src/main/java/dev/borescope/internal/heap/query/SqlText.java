package dev.borescope.internal.heap.query;

import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.BadInputException;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds the quotes that SQL needs around what other commands print: ids and classes' names. */
final class SqlText {
  /** What is quoted or a comment, then an id, a word with any dots, or a final semicolon. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "'[^']*+'|\"[^\"]*+\"|`[^`]*+`|\\$\\$.*?\\$\\$|(?<comment>(?:--|//)[^\\n]*+|/\\*.*?\\*/)"
              + "|\\b0[xX](?<id>\\p{XDigit}{1,16})\\b"
              + "|(?<![\\w$])(?<word>[\\p{L}_][\\p{L}\\p{N}_$.]*+)"
              + "|(?<end>;)",
          Pattern.DOTALL);

  private static final Set<String> STARTS = Set.of("select", "with", "values", "table");

  private SqlText() {}

  /** Refuses what is not one query before the engine sees it, which then checks that again. */
  static String forEngine(String sql, Heap heap) {
    StringBuilder text = new StringBuilder();
    boolean hasBegun = false;
    boolean hasEnded = false;
    Matcher token = TOKEN.matcher(sql);
    while (token.find()) {
      String word = token.group("word");
      String id = token.group("id");
      String written = token.group();
      if (token.group("end") != null) {
        hasEnded = true;
        written = " ";
      } else if (token.group("comment") == null) {
        if (hasEnded || !(hasBegun || STARTS.contains(written.toLowerCase(Locale.ROOT)))) {
          throw notAQuery();
        }
        hasBegun = true;
      }
      if (word != null && word.contains(".")) {
        written = dotted(word, heap);
      } else if (id != null && isObject(Long.parseUnsignedLong(id, 16), heap)) {
        written = "'0x" + Long.toHexString(Long.parseUnsignedLong(id, 16)) + "'";
      }
      token.appendReplacement(text, Matcher.quoteReplacement(written));
    }
    if (!hasBegun) {
      throw notAQuery();
    }
    return token.appendTail(text).toString();
  }

  static BadInputException notAQuery() {
    return new BadInputException("give one query, which begins with SELECT or WITH and only reads");
  }

  /** The engine names a column after its expression, with the schema before each function. */
  static String heading(String name) {
    return name.replace(HeapSchema.NAME + ".", "");
  }

  /** The boot loader's id is 0, but a bare 0x0 is a number. */
  private static boolean isObject(long id, Heap heap) {
    return id != 0 && heap.find(id) != 0;
  }

  /** A class's full name, or else a table's alias and a column, which may be named as a keyword. */
  private static String dotted(String word, Heap heap) {
    int dot = word.lastIndexOf('.');
    if (dot == word.length() - 1) {
      return word;
    }
    boolean isClass =
        word.indexOf('.') < dot
            || heap.types.all().stream().anyMatch(type -> type.name.equals(word));
    return isClass
        ? "\"" + word + "\""
        : word.substring(0, dot) + ".\"" + word.substring(dot + 1) + "\"";
  }
}
