package dev.borescope.internal.heap.query;

import dev.borescope.internal.heap.analysis.Selection;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.model.BadInputException;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds the quotes that SQL needs around what other commands print: ids, classes and fields. */
final class SqlText {
  /** What is quoted or a comment, then an id, a word with any dots, or a final semicolon. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "'[^']*+'|\"[^\"]*+\"|`[^`]*+`|\\$\\$.*?\\$\\$|(?<comment>(?:--|//)[^\\n]*+|/\\*.*?\\*/)"
              + "|\\b0[xX](?<id>\\p{XDigit}{1,16})\\b"
              + "|(?<![\\w$])(?<word>[\\p{L}_][\\p{L}\\p{N}_$.]*+)"
              + "|(?<end>;)",
          Pattern.DOTALL);

  private static final Set<String> STARTS = Set.of("select", "with", "values");

  /**
   * Keywords that are likely names of fields, unless what follows shows that they are not. Some
   * would silently mean something else: {@code user} is the database's.
   */
  private static final Pattern FIELD =
      Pattern.compile(
          "(?:(?:user|key|value|table|set|check|primary|authorization|unknown|rownum|localtime"
              + "|localtimestamp)\\b|(?:order|group)\\b(?!\\s+by\\b)"
              + "|(?:left|right)\\b(?!\\s+(?:join|outer)\\b))(?![\\w$]|\\s*\\()",
          Pattern.CASE_INSENSITIVE);

  private SqlText() {}

  /** Refuses what is not one query before the engine sees it, which then checks that again. */
  static String forEngine(String sql, Heap heap) {
    StringBuilder text = new StringBuilder();
    String previous = "";
    boolean hasEnded = false;
    Matcher token = TOKEN.matcher(sql);
    while (token.find()) {
      String word = token.group("word");
      String id = token.group("id");
      String written = token.group();
      if (token.group("comment") != null) {
        continue;
      }
      if (token.group("end") != null) {
        hasEnded = true;
        written = " ";
      } else if (hasEnded
          || (previous.isEmpty() && !STARTS.contains(written.toLowerCase(Locale.ROOT)))) {
        throw notAQuery();
      } else if (word != null && word.contains(".")) {
        written = dotted(word, previous.matches("(?i)from|join"), heap);
      } else if (word != null
          && FIELD.matcher(sql).region(token.start(), sql.length()).lookingAt()) {
        written = "\"" + word + "\"";
      } else if (id != null && isObject(Long.parseUnsignedLong(id, 16), heap)) {
        written = "'0x" + Long.toHexString(Long.parseUnsignedLong(id, 16)) + "'";
      }
      previous = hasEnded ? previous : token.group();
      token.appendReplacement(text, Matcher.quoteReplacement(written));
    }
    if (previous.isEmpty()) {
      throw notAQuery();
    }
    return token.appendTail(text).toString();
  }

  static BadInputException notAQuery() {
    return new BadInputException("give one query, which begins with SELECT or WITH and only reads");
  }

  /** The engine names a column after its expression, with our schema and quotes in it. */
  static String heading(String name) {
    return name.replace(HeapSchema.NAME + ".", "").replace("\"", "");
  }

  /** The boot loader's id is 0, but a bare 0x0 is a number. */
  private static boolean isObject(long id, Heap heap) {
    return id != 0 && heap.find(id) != 0;
  }

  /** A class's name, or else a table's alias and a column. Either may be named as a keyword. */
  private static String dotted(String word, boolean mayBeTable, Heap heap) {
    int dot = word.lastIndexOf('.');
    String start = "\"" + word.substring(0, dot);
    if (dot == word.length() - 1) {
      return start + "\".";
    }
    boolean isClass = word.indexOf('.') < dot || (mayBeTable && Selection.isClass(heap, word));
    return start + (isClass ? "." : "\".\"") + word.substring(dot + 1) + "\"";
  }
}
