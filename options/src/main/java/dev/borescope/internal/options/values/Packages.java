package dev.borescope.internal.options.values;

import dev.borescope.internal.model.BadInputException;
import java.util.ArrayList;
import java.util.List;

/** The value of {@code --app}. Runs on the agent's start path. */
public final class Packages {
  private Packages() {}

  /** Reads names that commas separate. Each may have slashes for dots, and end in {@code .*}. */
  public static List<String> parse(String list) {
    List<String> names = new ArrayList<>();
    for (String typed : list.split(",", -1)) {
      String name = typed.strip().replace('/', '.');
      if (name.endsWith(".*") || name.endsWith(".")) {
        name = name.substring(0, name.lastIndexOf('.'));
      }
      if (!isName(name)) {
        throw new BadInputException(
            "'" + typed.strip() + "' is not a package; give one such as com.shop");
      }
      names.add(name);
    }
    return names;
  }

  private static boolean isName(String name) {
    for (int at = 0; at < name.length(); at++) {
      char c = name.charAt(at);
      if (c != '.' && (!Character.isJavaIdentifierPart(c) || Character.isIdentifierIgnorable(c))) {
        return false;
      }
    }
    return !('.' + name + '.').contains("..");
  }
}
