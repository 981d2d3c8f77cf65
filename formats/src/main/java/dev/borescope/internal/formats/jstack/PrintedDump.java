package dev.borescope.internal.formats.jstack;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;

import dev.borescope.internal.model.threads.Cycles;
import dev.borescope.internal.model.threads.SavedDump;
import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.model.threads.ThreadDump.Cpu;
import dev.borescope.internal.model.threads.ThreadDump.Held;
import dev.borescope.internal.model.threads.ThreadDump.JavaThread;
import dev.borescope.internal.model.threads.ThreadDump.Lock;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A dump while it is read. At its end it joins threads to the holders of their locks. */
final class PrintedDump {
  private static final Pattern TIME =
      Pattern.compile(
          "(\\d{4})\\D(\\d\\d)\\D(\\d\\d)\\D{1,4}(\\d\\d):(\\d\\d):(\\d\\d)(?:[.:](\\d{3}))?");

  String jvm = "";
  String program = "";
  String process = "";
  String time = "";
  long pid;
  long uptimeNanos = SavedDump.NO_TIME;
  boolean isWhole;
  boolean hasLocks = true;

  final List<Cpu> cpu = new ArrayList<>();
  final Set<String> notes = new LinkedHashSet<>();

  /** Those that the dump names outright. The others follow from what threads hold. */
  final Map<Lock, Long> holders = new HashMap<>();

  /** Takes the names of two classes, and rules out holders of the first's initialiser. */
  BiPredicate<String, String> mayExtend = (type, supertype) -> true;

  private final Map<Long, PrintedThread> threads = new TreeMap<>();
  private final Map<Lock, Long> initialisers = new HashMap<>();
  private final Stacks stacks;
  private @Nullable PrintedThread last;

  /** Keeps one copy of each frame and stack, for all the dumps of some files. */
  static final class Stacks {
    private final Map<String, String> frames = new HashMap<>();
    private final Map<List<String>, List<String>> stacks = new HashMap<>();

    private List<String> shared(List<String> stack) {
      List<String> known = stacks.get(stack);
      if (known == null) {
        known = stack.stream().map(it -> frames.computeIfAbsent(it, same -> same)).toList();
        stacks.put(known, known);
      }
      return known;
    }
  }

  PrintedDump(Stacks stacks) {
    this.stacks = stacks;
  }

  /** One with the id of an earlier one is left out. */
  PrintedThread add(PrintedThread thread) {
    if (last != null) {
      // A million virtual threads would otherwise each keep their own text.
      List<String> shared = stacks.shared(last.stack);
      last.stack.clear();
      last.stack.addAll(shared);
    }
    last = thread;
    if (thread.id == NOBODY || threads.putIfAbsent(thread.id, thread) != null) {
      notes.add("Some threads are left out, since they are listed twice; two dumps may be mixed.");
    }
    return thread;
  }

  Collection<PrintedThread> threads() {
    return threads.values();
  }

  /** Says that ids are the kernel's. */
  void lacksIds() {
    notes.add("This JVM prints no ids of Java threads, so each # is the operating system's id.");
  }

  SavedDump saved(String file, long line, ThreadDump dump) {
    String identity = process.isEmpty() ? jvm + ' ' + pid : process;
    return new SavedDump(
        file, line, pid, program, identity, time, clock(), uptimeNanos, isWhole, hasLocks, dump);
  }

  private long clock() {
    Matcher at = TIME.matcher(time);
    if (!at.find()) {
      return SavedDump.NO_TIME;
    }
    int[] part =
        IntStream.rangeClosed(1, 7)
            .map(it -> at.group(it) == null ? 0 : Integer.parseInt(at.group(it)))
            .toArray();
    try {
      LocalDateTime local = LocalDateTime.of(part[0], part[1], part[2], part[3], part[4], part[5]);
      return Math.multiplyExact(1000 * local.toEpochSecond(ZoneOffset.UTC) + part[6], 1_000_000);
    } catch (DateTimeException | ArithmeticException damaged) {
      return SavedDump.NO_TIME;
    }
  }

  /** By the id of the thread that waits. */
  Map<Long, Wait> waits() {
    // Threads that were not taken in one pause may each claim a lock, and one that runs had it
    // last.
    Map<Lock, PrintedThread> claims = new HashMap<>();
    List<PrintedThread> initialising = new ArrayList<>();
    for (PrintedThread thread : threads()) {
      Stream.concat(thread.monitors().stream().map(Held::lock), thread.synchronizers.stream())
          .forEach(lock -> claims.merge(lock, thread, (one, it) -> it.awaited == null ? it : one));
      if (thread.initialisersMet().findAny().isPresent()) {
        initialising.add(thread);
      }
    }
    claims.forEach((lock, thread) -> holders.putIfAbsent(lock, thread.id));

    Map<Long, Wait> waits = new LinkedHashMap<>();
    for (PrintedThread thread : threads()) {
      Wait wait = waitOf(thread, initialising);
      if (wait != null) {
        waits.put(thread.id, wait);
      }
    }
    return waits;
  }

  ThreadDump toDump(Map<Long, Wait> waits) {
    // There can be no second look, so any cycle with no timeout counts.
    List<List<Long>> deadlocks = Cycles.in(waits);
    deadlocks.removeIf(cycle -> cycle.stream().map(waits::get).anyMatch(Wait::timed));
    List<String> said = new ArrayList<>(notes);
    if (!isWhole) {
      said.add(0, "The dump is cut off, so threads may be missing.");
    }
    if (waits.values().stream()
        .anyMatch(wait -> wait.type() == Wait.Type.INITIALISER && wait.holder() == NOBODY)) {
      said.add(
          "This dump does not tell which thread is initialising a class that others wait for, so a"
              + " deadlock through that class is not found.");
    }
    List<JavaThread> all =
        threads().stream()
            .map(
                it ->
                    new JavaThread(
                        it.id,
                        it.name,
                        it.virtual,
                        it.state(),
                        it.carrier,
                        stacks.shared(it.stack),
                        it.monitors()))
            .toList();
    return new ThreadDump(jvm, 0, all, cpu, waits, deadlocks, said);
  }

  static boolean hidesAHolder(Map<Long, Wait> waits) {
    return waits.values().stream()
        .anyMatch(wait -> wait.type() == Wait.Type.LOCK && wait.holder() == NOBODY);
  }

  private @Nullable Wait waitOf(PrintedThread thread, List<PrintedThread> initialising) {
    Lock lock = thread.awaited;
    if (lock == null) {
      return null;
    }
    long holder =
        thread.waitType == Wait.Type.INITIALISER
            ? initialisers.computeIfAbsent(lock, type -> initialiserOf(type, initialising))
            : holders.getOrDefault(lock, NOBODY);
    if (thread.waitType == Wait.Type.LOCK) {
      return Wait.ofParked(thread.state(), lock, holder);
    }
    return new Wait(lock, thread.waitType, false, holder == thread.id ? NOBODY : holder);
  }

  /**
   * A thread claims a class before it initialises its supertypes. So if the class's initialiser is
   * on no stack, the holder is one that runs a supertype's, or waits for that.
   */
  private long initialiserOf(Lock type, List<PrintedThread> initialising) {
    List<PrintedThread> others =
        initialising.stream().filter(thread -> !type.equals(thread.awaited)).toList();
    List<PrintedThread> running =
        others.stream().filter(thread -> thread.initialising.contains(type.className())).toList();
    if (!running.isEmpty()) {
      return onlyOne(running);
    }
    Predicate<String> isSupertype = name -> mayExtend.test(type.className(), name);
    return onlyOne(
        others.stream().filter(thread -> thread.initialisersMet().anyMatch(isSupertype)).toList());
  }

  static long onlyOne(List<PrintedThread> candidates) {
    return candidates.size() == 1 ? candidates.get(0).id : NOBODY;
  }
}
