package dev.borescope.internal.formats.jstack;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;

import dev.borescope.internal.formats.text.Decimals;
import dev.borescope.internal.formats.text.Match;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.model.threads.ThreadDump.Cpu;
import dev.borescope.internal.model.threads.ThreadDump.Lock;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import java.util.Iterator;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the text in which HotSpot prints its threads: that of {@code jstack}, {@code jcmd
 * Thread.print} and SIGQUIT, and its likeness from VisualVM and Spring's actuator. A lock's
 * identity is its address, and no thread has recent CPU time.
 */
public final class JstackReader implements DumpReader {
  static final String TITLE = "Full thread dump ";

  private static final int MAX_NAME_LINES = 10;
  private static final String INITIALISER = "- waiting on the Class initialization monitor for ";

  /** What follows a thread's name. */
  private static final Pattern FIELDS =
      Pattern.compile(
          "- Thread t@(?<beanId>\\d{1,18})\\b|(?:#(?<id>\\d{1,18}) )?(?:\\[(?<tid>\\d{1,9})] )?"
              + "[^\"]{0,300}?\\btid=(?<address>(?:0x)?\\p{XDigit}++)"
              + "(?: nid=(?:0x(?<hexNid>\\p{XDigit}{1,16})|(?<nid>\\d{1,18}))\\b)?");

  private static final Pattern TIMES =
      Pattern.compile("cpu=(\\d{1,12}[.,]\\d+)ms(?: elapsed=(\\d{1,9}[.,]\\d+)s)?");
  private static final Pattern STATE =
      Pattern.compile("java\\.lang\\.Thread\\.State: (RUNNABLE|BLOCKED|(?:TIMED_)?WAITING)\\b");
  private static final Pattern LOCK =
      Pattern.compile(
          "- ([a-z ()-]{0,40}?) {0,4}<(?:0x)?(\\p{XDigit}{1,16})> \\(a ([^ )]++)(?: for \\S+?)?\\)"
              + "(?: owned by \".*\" t@(\\d{1,18}))?");

  /** As {@code jhsdb jstack} prints one. */
  private static final Pattern DEBUGGERS_FRAME =
      Pattern.compile("- ([^ (]++)\\([^)]*+\\) @bci=\\d+(?:, line=(\\d+))?");

  private static final Pattern THROWN =
      Pattern.compile("(Caused by: |Exception in thread )|[\\w.$]{1,300}(Exception|Error)(:|$)");
  private static final Pattern MOUNTED = Pattern.compile("#(\\d{1,18})$");

  private final PrintedDump dump;
  private final DeadlockReports reports = new DeadlockReports();
  private @Nullable PrintedThread current;

  /** Before JDK 8, only its lines tell a Java thread from one of the JVM's own. */
  private boolean isAdded;

  private boolean hasForeignFrames;
  private boolean listsSynchronizers;
  private boolean hasEnded;
  private String header = "";
  private int headerLines;

  /** The title is empty for threads that were copied out of a dump. */
  JstackReader(PrintedDump dump, String title) {
    this.dump = dump;
    // Gives "OpenJDK 64-Bit Server VM 21.0.4+7", without the mode.
    dump.jvm = title.strip().replaceFirst(" \\((\\d[^ )]*+).*|:$", " $1").strip();
  }

  /** Reads the first dump in a text. Throws {@link BadInputException} if there is none. */
  public static ThreadDump read(String text) {
    return read(text, (type, supertype) -> true);
  }

  /**
   * The same, with more knowledge than a dump has.
   *
   * @param mayExtend takes the names of two classes, and rules out holders of the first's
   *     initialiser
   */
  public static ThreadDump read(String text, BiPredicate<String, String> mayExtend) {
    Iterator<String> lines = text.lines().dropWhile(line -> !line.startsWith(TITLE)).iterator();
    if (!lines.hasNext()) {
      throw new BadInputException("this is not a thread dump; give what jstack prints");
    }
    PrintedDump dump = new PrintedDump(new PrintedDump.Stacks());
    dump.mayExtend = mayExtend;
    JstackReader reader = new JstackReader(dump, lines.next().substring(TITLE.length()));
    while (lines.hasNext()) {
      String line = lines.next();
      if (line.startsWith(TITLE)) {
        break;
      }
      reader.add(line);
    }
    return reader.finish();
  }

  /** Whether a line ends with a thread's name and fields. */
  static boolean isHeader(String line) {
    int end = line.lastIndexOf("\" ");
    return end > line.indexOf('"') && line.contains("prio=") && fieldsOf(line) != null;
  }

  private static @Nullable Matcher fieldsOf(String header) {
    int end = header.lastIndexOf("\" ");
    Matcher fields = end < 1 ? null : FIELDS.matcher(header.substring(end + 2));
    return fields != null && fields.lookingAt() ? fields : null;
  }

  /** Whether the JVM has said that no thread follows. */
  boolean hasEnded() {
    return hasEnded;
  }

  @Override
  public void add(String line) {
    String text = line.strip();
    if (hasEnded) {
      reports.add(text);
    } else if (text.startsWith("JNI global ref") || text.startsWith("Found one Java-level")) {
      hasEnded = true;
      dump.isWhole = true;
    } else if (text.startsWith("\"") && (headerLines == 0 || isHeader(text))) {
      header = line.stripLeading();
      headerLines = 1;
      tryHeader();
    } else if (headerLines > 0 && !(current != null && line.startsWith("\tat "))) {
      // A name may have line breaks.
      header += '\n' + line;
      headerLines = (headerLines + 1) % MAX_NAME_LINES;
      tryHeader();
    } else if (current != null) {
      headerLines = 0;
      readDetail(current, text);
    }
  }

  private void tryHeader() {
    Matcher fields = fieldsOf(header);
    if (fields != null) {
      int end = header.lastIndexOf("\" ");
      beginThread(header.substring(1, end), fields, header.substring(end + 2));
      headerLines = 0;
    }
  }

  private void beginThread(String name, Matcher fields, String rest) {
    String number = fields.group(fields.group("id") == null ? "beanId" : "id");
    long id = number == null ? NOBODY : Long.parseLong(number);
    long tid = kernelIdOf(fields);
    Matcher times = TIMES.matcher(rest);
    boolean hasTimes = times.find();
    if (hasTimes && tid > 0) {
      dump.cpu.add(new Cpu((int) tid, id, name, Decimals.scaled(times.group(1), 1_000_000), 0));
    }
    // This thread lasts as long as its JVM.
    if (name.equals("Reference Handler") && fields.group("address") != null) {
      dump.process = fields.group("address") + ' ' + tid;
      if (hasTimes && times.group(2) != null) {
        dump.uptimeNanos = Decimals.scaled(times.group(2), 1_000_000_000);
      }
    }
    // The JVM's own threads come last, and the other tools' dumps have no mark at their end.
    dump.isWhole |= (id == NOBODY && name.equals("VM Thread")) || fields.group("beanId") != null;

    current = new PrintedThread(id == NOBODY ? tid : id, name);
    hasForeignFrames = false;
    isAdded = id != NOBODY;
    if (isAdded) {
      dump.add(current);
    } else if (rest.contains("os_prio=")) {
      current = null;
    } else {
      current.state = rest.contains("waiting for monitor entry") ? Thread.State.BLOCKED : null;
      if (rest.contains(" [") || rest.startsWith("daemon ")) {
        addWithoutId(current);
      }
    }
  }

  private static long kernelIdOf(Matcher fields) {
    if (fields.group("hexNid") != null) {
      return Long.parseUnsignedLong(fields.group("hexNid"), 16) & Long.MAX_VALUE;
    }
    String decimal = fields.group(fields.group("nid") == null ? "tid" : "nid");
    return decimal == null ? 0 : Long.parseLong(decimal);
  }

  private void addWithoutId(PrintedThread thread) {
    if (!isAdded) {
      isAdded = true;
      dump.lacksIds();
      dump.add(thread);
    }
  }

  private void readDetail(PrintedThread thread, String line) {
    Match match = new Match(line);
    if (line.startsWith("at ")) {
      if (!hasForeignFrames && (isAdded || !dump.isWhole)) {
        addWithoutId(thread);
        thread.addFrame(line.substring("at ".length()));
      }
    } else if (line.startsWith("- ")) {
      readLock(thread, line);
    } else if (match.startsWith(STATE)) {
      addWithoutId(thread);
      thread.state = Thread.State.valueOf(match.group(1));
    } else if (line.startsWith("Locked ownable synchronizers")) {
      listsSynchronizers = true;
    } else if (line.startsWith("Mounted virtual thread ") && match.has(MOUNTED)) {
      current = dump.add(new PrintedThread(Long.parseLong(match.group(1)), ""));
      current.virtual = true;
      current.carrier = thread.id;
    } else if (isAdded && THROWN.matcher(line).lookingAt()) {
      // The application's stack trace follows, and no line tells where that ends.
      hasForeignFrames = true;
      dump.notes.add("An exception was logged amid the dump, so some stack may lack outer frames.");
    }
  }

  private void readLock(PrintedThread thread, String line) {
    Match match = new Match(line);
    if (match.startsWith(LOCK)) {
      Lock lock = PrintedThread.lock(match.group(3), match.group(2));
      if (match.group(4) != null) {
        dump.holders.put(lock, Long.parseLong(match.group(4)));
      }
      // Dumps from a ThreadMXBean have these words for a lock of either kind.
      boolean isParked =
          match.group(4) != null && thread.state != null && thread.state != Thread.State.BLOCKED;
      thread.addLock(isParked ? "parking to wait for" : match.group(1), lock);
    } else if (line.startsWith(INITIALISER)) {
      thread.await(Wait.Type.INITIALISER, new Lock(line.substring(INITIALISER.length()), 0));
    } else if (match.startsWith(DEBUGGERS_FRAME)) {
      String place = match.group(2) == null ? "Unknown Source" : "line " + match.group(2);
      thread.addFrame(match.group(1) + '(' + place + ')');
    }
  }

  @Override
  public ThreadDump finish() {
    reports.addHolders(dump);
    Map<Long, Wait> waits = dump.waits();
    if (dump.jvm.matches(".* (2[1-9]|[3-9]\\d)([.+-][^ ]*)?") && !dump.jvm.matches(".*-b\\d+")) {
      dump.notes.add(
          "The JVM's own dump leaves out virtual threads, or all but those that are mounted.");
    }
    if (!listsSynchronizers && PrintedDump.hidesAHolder(waits)) {
      dump.notes.add(
          "This dump names the holder of a java.util.concurrent lock only in a deadlock; jstack -l"
              + " names all, in a longer pause.");
    }
    return dump.toDump(waits);
  }
}
