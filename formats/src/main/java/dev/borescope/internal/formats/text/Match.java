package dev.borescope.internal.formats.text;

import static java.util.Objects.requireNonNull;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One line, tried against patterns in turn. Its groups are those of the last try. */
public final class Match {
  private final String line;
  private @Nullable Matcher last;

  public Match(String line) {
    this.line = line;
  }

  public boolean is(Pattern pattern) {
    return next(pattern).matches();
  }

  public boolean startsWith(Pattern pattern) {
    return next(pattern).lookingAt();
  }

  public boolean has(Pattern pattern) {
    return next(pattern).find();
  }

  /** As {@link Matcher#group(int)}, so null for a group that took no part. */
  public String group(int number) {
    return requireNonNull(last).group(number);
  }

  public int start() {
    return requireNonNull(last).start();
  }

  private Matcher next(Pattern pattern) {
    last = pattern.matcher(line);
    return last;
  }
}
