package dev.borescope.internal.agent.requests.text;

/**
 * Replaces a statement's literals with {@code ?}, drops its comments and evens out its spaces, in
 * one pass. A list of values after IN becomes one, and so do like rows after VALUES, since their
 * lengths would make one statement many. What is not closed is masked to the end.
 *
 * <p>A server's settings can change where a literal ends. If the text after a literal in doubt
 * shows that it was misread, all from there on is masked.
 */
public final class SqlMask {
  /** The format's limit, less room for a mark. */
  static final int MAX_LENGTH = 65_000;

  private static final int LONG_LIST = 1000;

  private static final String[] BEFORE_A_TABLE = {"from", "join", "into", "update"};

  private final String sql;
  private final Dialect dialect;
  private final StringBuilder out;
  private int at;

  /** The last word, if nothing but space has followed it. */
  private int wordStart;

  private int wordEnd;
  private boolean awaitsPassword;
  private boolean isIdentified;

  // Places in the output, or -1: the open list after IN, and the last two rows after VALUES.
  private int list = -1;
  private int row = -1;
  private int lastRow = -1;
  private int lastRowEnd;
  private int depth;
  private int rowDepth = -1;

  /** In the output: the first literal that has a backslash before a quote, or is in brackets. */
  private int doubtful = -1;

  private int brackets;

  private SqlMask(String sql, Dialect dialect) {
    this.sql = sql;
    this.dialect = dialect;
    out = new StringBuilder(Math.min(sql.length(), LONG_LIST));
  }

  public static String apply(String sql, Dialect dialect) {
    SqlMask mask = new SqlMask(sql, dialect);
    while (mask.at < sql.length()) {
      if (mask.out.length() > MAX_LENGTH && mask.list < 0) {
        return mask.out.substring(0, MAX_LENGTH) + "...";
      }
      mask.next();
    }
    return mask.out.toString().strip();
  }

  private void next() {
    char first = sql.charAt(at);
    if (Character.isWhitespace(first)) {
      space(at + 1);
    } else if (sql.startsWith("--", at) || isOtherLineComment(first)) {
      space(after("\n", at));
    } else if (sql.startsWith("/*", at)) {
      space(endOfComment());
    } else if (first == '\'') {
      string(at, dialect == Dialect.MYSQL);
    } else if (first == '\\' && doubtful >= 0) {
      maskFromDoubt();
    } else if (first == '"' || first == '`') {
      quotedName(first);
    } else if (first == '$' && endOfDollarTag() > 0) {
      literal(after(sql.substring(at, endOfDollarTag()), endOfDollarTag()));
    } else if (isDigit(at) || (first == '.' && isDigit(at + 1)) || isSign(first)) {
      number();
    } else if (isWordPart(first)) {
      word();
    } else {
      symbol(first);
    }
  }

  private boolean isOtherLineComment(char first) {
    return (first == '#' && dialect != Dialect.STANDARD) || sql.startsWith("//", at);
  }

  private void space(int end) {
    if (lastOut(0) != ' ') {
      out.append(' ');
    }
    at = end;
  }

  private void literal(int end) {
    out.append('?');
    awaitsPassword = false;
    pass(end);
  }

  private void string(int quote, boolean backslashEscapes) {
    int end = endOfQuoted(quote, backslashEscapes);
    for (int index = quote; doubtful < 0 && index < Math.min(end, sql.length()); index++) {
      doubtful = brackets > 0 || sql.startsWith("\\'", index) ? out.length() : -1;
    }
    if (doubtful >= 0 && (end > sql.length() || isWordPart(charAt(end)))) {
      maskFromDoubt();
    } else {
      literal(end);
    }
  }

  private void maskFromDoubt() {
    out.setLength(doubtful);
    literal(sql.length());
  }

  private void copy(int end) {
    out.append(sql, at, end);
    list = -1;
    pass(end);
  }

  private void pass(int end) {
    at = end;
    wordEnd = wordStart;
  }

  /** Where comments do not nest, this masks too much. */
  private int endOfComment() {
    int open = 1;
    int end = at + 2;
    while (open > 0 && end < sql.length()) {
      int step = sql.startsWith("*/", end) ? -1 : sql.startsWith("/*", end) ? 1 : 0;
      // MySQL's do not, and what follows its first end may open a string.
      if (step == 1 && dialect != Dialect.STANDARD) {
        return sql.length();
      }
      open += step;
      end += step == 0 ? 1 : 2;
    }
    return Math.min(end, sql.length());
  }

  /** Past the text's end if it is not closed. */
  private int endOfQuoted(int start, boolean backslashEscapes) {
    char quote = sql.charAt(start);
    for (int index = start + 1; index < sql.length(); index++) {
      char found = sql.charAt(index);
      if (found == '\\' && backslashEscapes) {
        index++;
      } else if (found == '\\' && dialect == Dialect.UNKNOWN && charAt(index + 1) == quote) {
        break;
      } else if (found == quote && charAt(++index) != quote) {
        return index;
      }
    }
    return sql.length() + 1;
  }

  private void quotedName(char quote) {
    int end = endOfQuoted(at, dialect == Dialect.MYSQL && quote == '"');
    boolean isName =
        quote == '`'
            || dialect == Dialect.STANDARD
            || lastOut(0) == '.'
            || charAt(end) == '.'
            || (dialect == Dialect.UNKNOWN && depth == 0 && follows(BEFORE_A_TABLE));
    if (isName && !awaitsPassword && !follows("password") && end <= sql.length()) {
      copy(end);
    } else {
      literal(end);
    }
  }

  /** Past PostgreSQL's {@code $tag$}, or zero if there is none. */
  private int endOfDollarTag() {
    int end = at + 1;
    while (charAt(end) != '$' && isWordPart(charAt(end))) {
      end++;
    }
    return charAt(end) == '$' && !isDigit(at + 1) ? end + 1 : 0;
  }

  private boolean isSign(char first) {
    char before = lastOut(0) == ' ' ? lastOut(1) : lastOut(0);
    return first == '-' && isDigit(at + 1) && "=<>(,".indexOf(before) >= 0;
  }

  private void number() {
    int end = at + 1;
    while (isWordPart(charAt(end))
        || charAt(end) == '.'
        || ((charAt(end) == '-' || charAt(end) == '+')
            && (charAt(end - 1) | ' ') == 'e'
            && isDigit(end + 1))) {
      end++;
    }
    // ?1 and :1 are parameters.
    if (at > 0 && sql.charAt(at - 1) == '?') {
      pass(end);
    } else if (lastOut(0) == ':' && " =<>(,".indexOf(lastOut(1)) >= 0) {
      copy(end);
    } else {
      literal(end);
    }
  }

  private void word() {
    int start = at;
    int end = start;
    while (isWordPart(charAt(end))) {
      end++;
    }
    if (charAt(end) == '\'' && end - start <= 2 && prefixedString(start, end)) {
      return;
    }
    boolean isTruth = (is("true", start, end) || is("false", start, end)) && !follows("is", "not");
    if (isTruth || awaitsPassword) {
      literal(end);
      return;
    }
    isIdentified |= is("identified", start, end);
    awaitsPassword = isIdentified && (is("by", start, end) || is("replace", start, end));
    if (is("values", start, end)) {
      rowDepth = depth;
      lastRow = -1;
    }
    int openList = list;
    copy(end);
    // PostgreSQL's $1 is a parameter.
    list = sql.charAt(start) == '$' ? openList : -1;
    wordStart = start;
    wordEnd = end;
  }

  /** Takes E'', X'', B'', N'' or Oracle's Q'[]', if the word is such a prefix. */
  private boolean prefixedString(int start, int quote) {
    if (is("q", start, quote) || is("nq", start, quote)) {
      char open = charAt(quote + 1);
      int pair = "[{(<".indexOf(open);
      literal(after((pair < 0 ? open : "]})>".charAt(pair)) + "'", quote + 2));
    } else if (quote - start == 1 && "eExXbBnN".indexOf(sql.charAt(start)) >= 0) {
      string(quote, dialect == Dialect.MYSQL || is("e", start, quote));
    } else {
      return false;
    }
    return true;
  }

  private void symbol(char symbol) {
    if (symbol == '(') {
      list = follows("in") ? out.length() : -1;
      row = depth++ == rowDepth ? out.length() : row;
    } else if (symbol == '[' || symbol == ']') {
      brackets += symbol == '[' ? 1 : -1;
    } else if (list >= 0 && (symbol == ')' || (symbol == ',' && out.length() - list > LONG_LIST))) {
      cutTo(list + 1);
      out.append('?');
    }
    list = "(,?".indexOf(symbol) >= 0 ? list : -1;
    out.append(symbol);
    pass(at + 1);
    if (symbol == ')' && --depth == rowDepth && row >= 0) {
      endRow();
    }
  }

  private void endRow() {
    boolean repeats =
        lastRow >= 0
            && lastRowEnd <= row
            && out.length() - row == lastRowEnd - lastRow
            && row - lastRowEnd <= " , ".length()
            && out.substring(lastRowEnd, row).strip().equals(",")
            && out.substring(row).equals(out.substring(lastRow, lastRowEnd));
    if (repeats) {
      cutTo(lastRowEnd);
    } else {
      lastRow = row;
      lastRowEnd = out.length();
    }
    row = -1;
  }

  /** What follows a literal in doubt stays in doubt, though the literal itself is dropped. */
  private void cutTo(int length) {
    out.setLength(length);
    doubtful = Math.min(doubtful, length);
  }

  private boolean follows(String... words) {
    for (String word : words) {
      if (is(word, wordStart, wordEnd)) {
        return true;
      }
    }
    return false;
  }

  private boolean is(String word, int start, int end) {
    return end - start == word.length() && sql.regionMatches(true, start, word, 0, end - start);
  }

  private int after(String text, int from) {
    int found = sql.indexOf(text, from);
    return found < 0 ? sql.length() : found + text.length();
  }

  private char lastOut(int back) {
    return out.length() > back ? out.charAt(out.length() - 1 - back) : ' ';
  }

  private char charAt(int index) {
    return index < sql.length() ? sql.charAt(index) : ' ';
  }

  private boolean isDigit(int index) {
    return charAt(index) >= '0' && charAt(index) <= '9';
  }

  private static boolean isWordPart(char character) {
    return Character.isLetterOrDigit(character) || character == '_' || character == '$';
  }
}
