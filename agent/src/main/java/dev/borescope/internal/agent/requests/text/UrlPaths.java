package dev.borescope.internal.agent.requests.text;

/** Turns what a client asked for into a name that many requests share. */
public final class UrlPaths {
  private static final String ID = "{id}";
  private static final int MAX_SEGMENTS = 12;
  private static final int MAX_WORD_LENGTH = 32;
  private static final int MAX_EXTENSION_LENGTH = 5;

  /** A word this long of only hexadecimal letters, or with many capitals, is a token. */
  private static final int TOKEN_LENGTH = 16;

  // The types of character, as bits.
  private static final int DIGIT = 1;
  private static final int PLAIN = 2;
  private static final int ODD = 4;

  private UrlPaths() {}

  /** A request's target without its scheme, authority, query and fragment. */
  public static String pathOf(String target) {
    int query = target.indexOf('?');
    int end = query < 0 ? target.length() : query;
    int fragment = target.indexOf('#');
    end = fragment < 0 ? end : Math.min(end, fragment);
    if (target.startsWith("/") || end == 0) {
      return end == 0 ? "/" : target.substring(0, end);
    }
    int authority = target.indexOf("://");
    int start = authority < 0 ? end : before('/', target, authority + "://".length(), end);
    return start >= end ? "/" : target.substring(start, end);
  }

  /**
   * Replaces the segments that look like ids, and drops parameters such as a session's id.
   *
   * @param prefix what the result is to start with
   */
  public static String fold(String prefix, String path) {
    StringBuilder out =
        new StringBuilder(prefix.length() + path.length() + 2 * ID.length()).append(prefix);
    int segments = 0;
    for (int start = 0; start <= path.length(); start++) {
      if (segments++ > MAX_SEGMENTS) {
        return out.append("...").toString();
      }
      int end = start;
      int seen = 0;
      for (char next;
          end < path.length() && (next = path.charAt(end)) != '/' && next != ';';
          end++) {
        seen |= typeOf(next);
      }
      boolean isWord = (seen & (DIGIT | ODD)) == 0 && end - start < TOKEN_LENGTH;
      int stem = isWord || seen == DIGIT ? end : endOfStem(path, start, end);
      if (!isWord && (seen == DIGIT || isId(path, start, stem))) {
        out.append(ID).append(path, (seen & ODD) == 0 ? stem : end, end);
      } else {
        out.append(path, start, end);
      }
      start = before('/', path, end, path.length());
      if (start < path.length()) {
        out.append('/');
      }
    }
    return out.toString();
  }

  private static int typeOf(char character) {
    if (character >= '0' && character <= '9') {
      return DIGIT;
    }
    boolean isLetter = (character | ' ') >= 'a' && (character | ' ') <= 'z';
    return isLetter || character == '-' || character == '_' || character == '.' ? PLAIN : ODD;
  }

  /**
   * Whether a path has the plain start of a route. One that lacks it was forwarded there, as to an
   * error page.
   */
  public static boolean leadsTo(String path, String route) {
    int plain = 0;
    while (plain < route.length() && isPlain(route.charAt(plain))) {
      plain++;
    }
    for (int start = 0; start >= 0; start = path.indexOf('/', start + 1)) {
      if (path.regionMatches(true, start, route, 0, plain)) {
        return true;
      }
    }
    return false;
  }

  /** How many of a route's segments are fixed, if it fits the path; otherwise -1. */
  public static int fit(String path, String route) {
    int fixed = 0;
    int at = 0;
    for (int start = 0; start <= route.length(); ) {
      int end = before('/', route, start, route.length());
      if (route.startsWith("**", start) || route.startsWith("{*", start)) {
        return fixed;
      }
      int pathEnd = before('/', path, at, path.length());
      boolean isFixed = before('{', route, start, before('*', route, start, end)) == end;
      if (at > path.length()
          || (isFixed
              && (pathEnd - at != end - start
                  || !path.regionMatches(at, route, start, end - start)))) {
        return -1;
      }
      fixed += isFixed ? 1 : 0;
      at = pathEnd + 1;
      start = end + 1;
    }
    return at > path.length() ? fixed : -1;
  }

  /** What a path has before the part that a route fits, as a servlet's context path. */
  public static String contextOf(String path, String route) {
    for (int start = 0; start >= 0; start = path.indexOf('/', start + 1)) {
      if (fit(path.substring(start), route) >= 0) {
        return path.substring(0, start);
      }
    }
    return "";
  }

  private static boolean isPlain(char character) {
    return character == '/' || typeOf(character) != ODD;
  }

  private static int endOfStem(String path, int start, int end) {
    int dot = end - 1;
    while (dot > start && Character.isLetter(path.charAt(dot))) {
      dot--;
    }
    return dot > start && path.charAt(dot) == '.' && end - dot - 1 <= MAX_EXTENSION_LENGTH
        ? dot
        : end;
  }

  private static boolean isId(String path, int start, int end) {
    int digits = 0;
    int hexadecimal = 0;
    int capitals = 0;
    for (int index = start; index < end; index++) {
      char character = path.charAt(index);
      if (!isPlain(character) && character != ':' && character != '$') {
        return true;
      }
      digits += Character.isDigit(character) ? 1 : 0;
      hexadecimal += Character.digit(character, 16) >= 0 ? 1 : 0;
      capitals += Character.isUpperCase(character) ? 1 : 0;
    }
    int length = end - start;
    boolean isVersion =
        length > 1
            && length <= "v1alpha1".length()
            && digits <= 2
            && path.charAt(start) == 'v'
            && Character.isDigit(path.charAt(start + 1));
    return length > MAX_WORD_LENGTH
        || (length >= TOKEN_LENGTH && (hexadecimal == length || 3 * capitals > length))
        || (!isVersion && (digits > 1 || (digits == 1 && !isWordWithDigit(path, start, end))));
  }

  /** As {@code oauth2} and {@code s3} are, and {@code 7} and {@code item-7} are not. */
  private static boolean isWordWithDigit(String path, int start, int end) {
    for (int index = start; index < end; index++) {
      if (Character.isDigit(path.charAt(index))) {
        return index > start && Character.isLetter(path.charAt(index - 1));
      }
    }
    return true;
  }

  /** The first place of a character in a range, or the range's end. */
  private static int before(char wanted, String text, int start, int end) {
    for (int index = start; index < end; index++) {
      if (text.charAt(index) == wanted) {
        return index;
      }
    }
    return end;
  }
}
