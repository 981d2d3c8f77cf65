package dev.borescope.internal.options;

import java.util.regex.Pattern;

/** The names that one {@code output} can give its files. */
public final class FileNames {
  /** How many names are worth trying for one file. */
  public static final int MAX_ATTEMPTS = 1000;

  private static final String BOX = "-box";

  private final String marked;

  /**
   * Takes a path with {@linkplain Placeholders marked placeholders}.
   *
   * @param rotates whether there will be many files, whose names must then differ by time
   */
  public FileNames(String marked, boolean rotates) {
    boolean needsTime = rotates && !marked.contains(Placeholders.TIME);
    this.marked = needsTime ? withSuffix(marked, "-" + Placeholders.TIME) : marked;
  }

  /** The path for a file that begins at this time. */
  public String at(long pid, long epochMillis) {
    return Placeholders.fill(marked, pid, epochMillis);
  }

  /** The same for the black box of a trace that rotates, which is a file of its own. */
  public String ofBox(long pid, long epochMillis) {
    return withSuffix(at(pid, epochMillis), BOX);
  }

  /** Whether a name is such a one. */
  public static boolean isOfBox(String name) {
    return name.matches(".*" + BOX + "(-\\d+){0,2}(\\.[^.]*)?(\\.gz)?");
  }

  /** Gives {@code app.bore}, then {@code app-PID.bore}, {@code app-PID-2.bore}... */
  public static String alternative(String wanted, long pid, int attempt) {
    return attempt == 0
        ? wanted
        : withSuffix(wanted, "-" + pid + (attempt > 1 ? "-" + attempt : ""));
  }

  /** Matches, without their directory, the names of any process and any time on this host. */
  public Pattern pattern() {
    String name = marked.substring(marked.lastIndexOf('/') + 1);
    // The filled name decides where a suffix goes, and a host's may have dots.
    String filled = Placeholders.withHost(name);
    int ending = endingOf(filled);
    return Pattern.compile(
        regexOf(filled.substring(0, ending))
            + "("
            + BOX
            + ")?(-\\d+){0,2}"
            + regexOf(filled.substring(ending)));
  }

  private static String regexOf(String marked) {
    return Pattern.quote(marked)
        .replace(Placeholders.PID, "\\E\\d+\\Q")
        .replace(Placeholders.TIME, "\\E\\d{8}-\\d{6}\\Q");
  }

  private static String withSuffix(String path, String suffix) {
    int ending = endingOf(path);
    return path.substring(0, ending) + suffix + path.substring(ending);
  }

  private static int endingOf(String path) {
    int dot = path.lastIndexOf('.');
    return dot > path.lastIndexOf('/') + 1 ? dot : path.length();
  }
}
