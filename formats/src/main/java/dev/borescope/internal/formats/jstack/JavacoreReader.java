package dev.borescope.internal.formats.jstack;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;

import dev.borescope.internal.formats.text.Decimals;
import dev.borescope.internal.formats.text.JavaCommand;
import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.model.threads.ThreadDump.Cpu;
import dev.borescope.internal.model.threads.ThreadDump.Lock;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the threads and locks in a javacore of OpenJ9 or IBM's J9. Each line starts with a tag. */
final class JavacoreReader implements DumpReader {
  static final Pattern START = Pattern.compile("0SECTION\\s+TITLE|3XMTHREADINFO\\s+\"");

  /** The address of a J9VMThread, by which the file refers to a thread. */
  private static final Pattern THREAD =
      Pattern.compile("\"\\s+\\(?(?:J9VMThread:|TID:)?(0x\\p{XDigit}+)");

  private static final Pattern OBJECT =
      Pattern.compile("(?:^|\\s)([^\\s@]++)@(?:0x)?(\\p{XDigit}{1,16})");
  private static final Pattern STATE = Pattern.compile(", state:(\\w+)");
  private static final Pattern ID = Pattern.compile("(?:getId|thread ID):0x(\\p{XDigit}{1,15})");
  private static final Pattern CPU = Pattern.compile("total: (\\d{1,9}[.,]\\d+) secs");
  private static final Pattern PID = Pattern.compile("ID: (\\d{1,18})");

  /** A thread's id comes after its name, and older files give the locks before the threads. */
  private static final class Entry {
    final PrintedThread thread;
    long tid;
    long cpuNanos = -1;

    Entry(String name) {
      thread = new PrintedThread(NOBODY, name);
    }
  }

  private final PrintedDump dump;

  // Each has threads by their addresses. The one that wrote the file is listed twice.
  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private final Map<Lock, String> owners = new HashMap<>();
  private final Map<String, Lock> waiters = new HashMap<>();

  private @Nullable Entry current;
  private @Nullable Lock monitor;

  JavacoreReader(PrintedDump dump) {
    this.dump = dump;
  }

  @Override
  public void add(String line) {
    String text = line.strip();
    int space = 0;
    while (space < text.length() && text.charAt(space) > ' ') {
      space++;
    }
    String tag = text.substring(0, space);
    String rest = text.substring(space).strip();
    switch (tag) {
      case "1TIDATETIME" -> dump.time = rest.replaceFirst("^Date:\\s*", "");
      case "1CIJAVAVERSION" -> dump.jvm = rest.contains("J9") ? rest : "OpenJ9 " + rest;
      case "1CICMDLINE" -> dump.program = programIn(rest);
      case "1CIPROCESSID" -> dump.pid = Long.parseLong(first(PID, rest, "0"));
      case "0SECTION" -> dump.isWhole |= !entries.isEmpty();
      case "3LKMONOBJECT" -> monitor = lockAndOwner(rest);
      case "2LKREGMON" -> monitor = null;
      case "3LKWAITER" -> {
        if (monitor != null) {
          waiters.put(first(THREAD, rest, ""), monitor);
        }
      }
      case "3XMTHREADINFO" -> beginThread(rest);
      default -> {
        if (current != null) {
          readDetail(current, tag, rest);
        }
      }
    }
  }

  private static String programIn(String commandLine) {
    String[] parts = commandLine.split("javaw?(\\.exe)?\"? ", 2);
    return parts.length < 2 ? "" : JavaCommand.programIn(parts[1]);
  }

  private void beginThread(String header) {
    int end = header.lastIndexOf('"');
    current = null;
    // An anonymous native thread has no name.
    if (header.startsWith("\"") && end > 0) {
      current = new Entry(header.substring(1, end));
      entries.put(first(THREAD, header.substring(end), header), current);
      current.thread.state =
          switch (first(STATE, header.substring(end), "")) {
            case "B", "MW" -> Thread.State.BLOCKED;
            case "R" -> Thread.State.RUNNABLE;
            default -> null;
          };
    }
  }

  private void readDetail(Entry entry, String tag, String rest) {
    PrintedThread thread = entry.thread;
    switch (tag) {
      case "3XMJAVALTHREAD" -> thread.id = Long.parseLong(first(ID, rest, "0"), 16);
      case "3XMTHREADINFO1" -> entry.tid = Long.parseLong(first(ID, rest, "0"), 16);
      case "3XMCPUTIME" -> entry.cpuNanos = Decimals.scaled(first(CPU, rest, "0"), 1_000_000_000);
      case "3XMTHREADBLOCK" -> {
        Lock lock = lockAndOwner(rest);
        if (lock != null && rest.startsWith("Waiting")) {
          thread.release(lock);
        } else if (lock != null) {
          thread.await(rest.startsWith("Parked") ? Wait.Type.LOCK : Wait.Type.MONITOR, lock);
        }
      }
      case "4XESTACKTRACE" ->
          thread.addFrame(
              rest.replaceFirst("^at ", "").replace("(Compiled Code)", "").replace('/', '.'));
      case "5XESTACKTRACE" -> {
        Lock lock = lockAndOwner(rest);
        if (lock != null) {
          thread.hold(lock);
        }
      }
      default -> {}
    }
  }

  private @Nullable Lock lockAndOwner(String text) {
    int quote = text.indexOf('"');
    Matcher object = OBJECT.matcher(quote < 0 ? text : text.substring(0, quote));
    if (!object.find()) {
      return null;
    }
    Lock lock = PrintedThread.lock(object.group(1).replace('/', '.'), object.group(2));
    if (quote >= 0) {
      owners.put(lock, first(THREAD, text.substring(text.lastIndexOf('"')), ""));
    }
    return lock;
  }

  private static String first(Pattern pattern, String text, String otherwise) {
    Matcher match = pattern.matcher(text);
    return match.find() ? match.group(1) : otherwise;
  }

  @Override
  public ThreadDump finish() {
    boolean hasIds = entries.values().stream().anyMatch(it -> it.thread.id != NOBODY);
    long ordinal = 0;
    for (Map.Entry<String, Entry> each : entries.entrySet()) {
      Entry entry = each.getValue();
      PrintedThread thread = entry.thread;
      ordinal++;
      if (!hasIds) {
        thread.id = entry.tid == 0 ? ordinal : entry.tid;
        dump.lacksIds();
      }
      if (thread.state == null && thread.stack.isEmpty()) {
        thread.state = Thread.State.WAITING;
      }
      Lock awaited = waiters.get(each.getKey());
      if (awaited != null && thread.awaited == null) {
        thread.await(Wait.Type.MONITOR, awaited);
      }
      if (entry.cpuNanos >= 0) {
        dump.cpu.add(new Cpu((int) entry.tid, thread.id, thread.name, entry.cpuNanos, 0));
      }
      if (thread.id != NOBODY) {
        dump.add(thread);
      }
    }
    owners.forEach(
        (lock, address) -> {
          Entry owner = entries.get(address);
          if (owner != null) {
            dump.holders.put(lock, owner.thread.id);
          }
        });
    return dump.toDump(dump.waits());
  }
}
