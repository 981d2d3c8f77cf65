package dev.borescope.internal.options.trace;

import java.util.Locale;

/**
 * One kind of trace event, as a J9 catalogue describes it.
 *
 * @param type J9's code, such as {@link #ENTRY}
 * @param level 0 for the most important, up to 9
 * @param groups names by which options can select it, each between spaces
 * @param text a printf template, without the catalogue's two flag characters
 */
public record Declaration(
    String component, int number, int type, int level, String groups, String text) {
  public static final int EVENT = 0;
  public static final int EXCEPTION = 1;
  public static final int ENTRY = 2;
  public static final int EXIT = 4;
  public static final int EXCEPTION_EXIT = 5;
  public static final int MEMORY = 6;

  /** Such as {@code mt.3}. */
  public String id() {
    return component + '.' + number;
  }

  public boolean isExceptional() {
    return (type & 1) != 0;
  }

  public boolean isEntry() {
    return (type & ~1) == ENTRY;
  }

  public boolean isExit() {
    return (type & ~1) == EXIT;
  }

  /** The text as a catalogue has it. */
  public String template() {
    return (isExceptional() ? "*" : " ") + (isEntry() ? '>' : isExit() ? '<' : ' ') + text;
  }

  /** False for those of mt that only keep J9's numbers in step. */
  public boolean canFire() {
    return !text.equals("unused") && !isIn("compiledmethods");
  }

  boolean isIn(String group) {
    return groups.toLowerCase(Locale.ROOT).contains(' ' + group + ' ');
  }
}
