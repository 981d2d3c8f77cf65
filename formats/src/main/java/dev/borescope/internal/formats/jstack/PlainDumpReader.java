package dev.borescope.internal.formats.jstack;

import dev.borescope.internal.formats.text.Match;
import dev.borescope.internal.model.threads.Cycles;
import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.model.threads.ThreadDump.Lock;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the plain text of {@code jcmd Thread.dump_to_file}. It has locks from JDK 25. */
final class PlainDumpReader implements DumpReader {
  static final Pattern HEADER =
      Pattern.compile(
          "#(\\d{1,18}) \"(.*)\"( virtual)?"
              + "(?: (NEW|RUNNABLE|BLOCKED|WAITING|TIMED_WAITING|TERMINATED) \\d\\S*)?\\s*");

  private static final Pattern LOCK =
      Pattern.compile("- ([a-z ]{1,40}) <([^>]++)>(?:, owner #(\\d{1,18}))?");
  private static final Pattern BARE_FRAME = Pattern.compile("[^\\s(]++\\([^()]*+\\)");
  private static final Pattern OBJECT = Pattern.compile("(.+)@(\\p{XDigit}{1,8})");

  private final PrintedDump dump;
  private @Nullable PrintedThread current;

  PlainDumpReader(PrintedDump dump) {
    this.dump = dump;
    dump.hasLocks = false;
  }

  /** From {@code pkg.Class@HASH}; null for any other text. */
  static @Nullable Lock lockOf(String object) {
    Matcher match = OBJECT.matcher(object);
    return match.matches() ? PrintedThread.lock(match.group(1), match.group(2)) : null;
  }

  @Override
  public void add(String line) {
    String text = line.strip();
    Match match = new Match(text);
    if (text.startsWith("#") && match.is(HEADER)) {
      current = dump.add(new PrintedThread(Long.parseLong(match.group(1)), match.group(2)));
      current.virtual = match.group(3) != null;
      if (match.group(4) != null) {
        current.state = Thread.State.valueOf(match.group(4));
        dump.hasLocks = true;
      }
    } else if (current == null) {
      return;
    } else if (text.startsWith("at ") && dump.hasLocks) {
      current.addFrame(text.substring("at ".length()));
    } else if (match.is(LOCK)) {
      Lock lock = lockOf(match.group(2));
      if (lock != null) {
        current.addLock(match.group(1), lock);
      }
      if (lock != null && match.group(3) != null) {
        dump.holders.put(lock, Long.parseLong(match.group(3)));
      }
    } else if (!dump.hasLocks && BARE_FRAME.matcher(text).matches()) {
      current.addFrame(text);
    }
  }

  @Override
  public ThreadDump finish() {
    return finish(dump);
  }

  /** For either form of this dump. */
  static ThreadDump finish(PrintedDump dump) {
    Map<Long, Wait> waits = dump.waits();
    if (!dump.hasLocks) {
      dump.notes.add(
          "Before JDK 25 this kind of dump has no locks or states. States come from the stacks, so"
              + " a thread that is blocked on a monitor shows as runnable; jstack -l has both.");
    } else if (PrintedDump.hidesAHolder(waits)) {
      dump.notes.add(
          "This kind of dump does not name the holder of a java.util.concurrent lock; jstack -l"
              + " names platform threads.");
    }
    if (!Cycles.in(waits).isEmpty()) {
      dump.notes.add(
          "The JVM took these threads one at a time, so a cycle is sure to be a deadlock only if"
              + " another dump has it too.");
    }
    return dump.toDump(waits);
  }
}
