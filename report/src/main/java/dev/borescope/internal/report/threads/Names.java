package dev.borescope.internal.report.threads;

import dev.borescope.internal.model.threads.ThreadDump.JavaThread;
import dev.borescope.internal.model.threads.ThreadDump.Lock;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What the text calls threads and locks. */
final class Names {
  private static final int MAX_POOLS = 3;
  private static final Pattern NUMBER = Pattern.compile("[0-9]+");
  private static final Pattern NUMBER_EDGE = Pattern.compile("(?<=\\d)(?=\\D)|(?<=\\D)(?=\\d)");
  private static final Pattern JDK_LOCK =
      Pattern.compile("java\\.util\\.concurrent\\.locks\\.(\\w+)(\\$.*)?");

  private Names() {}

  static String of(JavaThread thread) {
    String name = thread.name().isEmpty() ? "" : '"' + thread.name() + "\" ";
    return (thread.virtual() ? "virtual " : "") + name + "#" + thread.id();
  }

  /** Names that differ only in their numbers are given once, with a count. */
  static String of(List<JavaThread> threads) {
    Map<String, List<JavaThread>> pools = new LinkedHashMap<>();
    for (JavaThread thread : threads) {
      String pattern = NUMBER.matcher(thread.name()).replaceAll("0");
      pools.computeIfAbsent(pattern, first -> new ArrayList<>()).add(thread);
    }
    List<String> names = new ArrayList<>();
    int left = threads.size();
    for (Map.Entry<String, List<JavaThread>> pool : pools.entrySet()) {
      if (names.size() == MAX_POOLS) {
        names.add("and " + Text.number(left) + " more");
        break;
      }
      List<JavaThread> members = pool.getValue();
      String name = pool.getKey().isEmpty() ? "unnamed" : '"' + commonName(members) + '"';
      String kind = members.get(0).virtual() ? " virtual " : " ";
      names.add(
          members.size() == 1 ? of(members.get(0)) : Text.number(members.size()) + kind + name);
      left -= members.size();
    }
    return String.join(", ", names);
  }

  /** The first one's name, with an asterisk for each number in which any other differs. */
  private static String commonName(List<JavaThread> pool) {
    String[] common = NUMBER_EDGE.split(pool.get(0).name(), -1);
    for (JavaThread thread : pool) {
      String[] parts = NUMBER_EDGE.split(thread.name(), -1);
      for (int index = 0; index < Math.min(common.length, parts.length); index++) {
        common[index] = common[index].equals(parts[index]) ? common[index] : "*";
      }
    }
    return String.join("", common);
  }

  static String of(Lock lock, Wait.Type type) {
    if (type == Wait.Type.INITIALISER) {
      return "the initialiser of " + lock.className();
    }
    String identity = Long.toHexString(lock.identity());
    if (lock.className().isEmpty()) {
      return "the monitor at 0x" + identity;
    }
    return type == Wait.Type.MONITOR
        ? "the monitor of " + lock.className() + "@" + identity
        : JDK_LOCK.matcher(lock.className()).replaceFirst("$1") + "@" + identity;
  }
}
