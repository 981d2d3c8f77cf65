package dev.borescope.internal.report.findings;

import static dev.borescope.internal.model.ThreadStates.RUNNING;
import static dev.borescope.internal.report.findings.Amounts.percent;
import static dev.borescope.internal.report.places.Places.brief;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Source;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.ThreadStates;
import dev.borescope.internal.report.findings.Amounts.Part;
import dev.borescope.internal.report.places.Places;
import dev.borescope.internal.report.text.Terms;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/**
 * Finds what stands out in each profile. {@code docs/reference/commands.md} lists the thresholds.
 */
final class ProfileRules {
  private static final double CPU_SHARE = 0.1;
  private static final int CPU_METHODS = 3;
  private static final double COMPILER_SHARE = 0.25;
  private static final double BLOCKED_THREADS = 0.05;
  private static final int LOCKS = 2;
  private static final double LEAST_SEEN_HOLDERS = 0.2;
  private static final double WAITING_SHARE = 0.2;
  private static final double MEMORY_SHARE = 0.25;
  private static final double BUSY_BYTES_PER_NANO = 0.5;
  private static final double LEAST_BYTES_PER_NANO = 0.02;
  private static final long LEAST_BYTES = 10_000_000;
  private static final int STORM_PER_SECOND = 1000;

  /** A caller or callee with less of an amount is not named. */
  private static final double NOTABLE_SHARE = 0.3;

  /** With fewer, a share is too rough to put into words. */
  private static final int LEAST_SAMPLES = 20;

  /** A thread that spends this much of a recording in one place is taken to be idle. */
  private static final double IDLE_SHARE = 0.8;

  private final Profiles profiles;
  private final Places places;
  private final List<Finding> found = new ArrayList<>();

  ProfileRules(Profiles profiles, Places places) {
    this.profiles = profiles;
    this.places = places;
  }

  List<Finding> find() {
    cpu();
    compiler();
    locks();
    waiting();
    found.addAll(new PinningRule(profiles.of(Kind.WALL), places).find(elapsed(Kind.WALL)));
    allocation();
    live();
    nativeMemory();
    exceptions();
    profiles.kinds().stream().filter(kind -> !Kind.BUILT_IN.contains(kind)).forEach(this::largest);
    return found;
  }

  /** For a kind with no rule of its own: the label, or else the method, that has much of it. */
  private void largest(Kind kind) {
    Amounts all = Amounts.ofRows(profiles.of(kind));
    Amounts label = all.where(part -> !part.label().isEmpty()).largest(Part::label);
    Amounts method =
        (label.value() > 0 ? label : all)
            .where(part -> places.isJava(part.stack()))
            .largest(part -> places.method(part.stack()));
    Amounts most = label.value() > 0 ? label : method;
    double share = most.shareOf(all);
    if (share < NOTABLE_SHARE || most.count() < LEAST_SAMPLES) {
      return;
    }
    List<String> evidence = new ArrayList<>();
    evidence.add(Text.amount(kind, most.value()) + " of " + Text.amount(kind, all.value()) + ".");
    if (method.value() > 0) {
      addPlaces(most, evidence);
    }
    String name =
        label.value() > 0 ? "The " + kind.labelKey() + " " + label.name : brief(method.name);
    String text = name + " accounts for " + percent(share) + " of " + Terms.of(kind).width() + ".";
    // Nothing says how much is too much, so it yields to a finding that does know.
    found.add(new Finding("largest", share / 10, text, evidence, kind, method.name, label.name));
  }

  private void cpu() {
    Profile profile = profiles.of(Kind.CPU);
    Amounts all = Amounts.ofStacks(profile);
    long walks = profile.sources().stream().mapToLong(Source::walks).sum();
    long elapsed = elapsed(Kind.CPU);
    double load = elapsed == 0 ? 1 : Math.min(1, (double) all.value() / elapsed);
    List<Amounts> methods = byMethod(all);
    for (Amounts method : methods.subList(0, Math.min(CPU_METHODS, methods.size()))) {
      double share = method.shareOf(all);
      if (share >= CPU_SHARE && share * walks >= LEAST_SAMPLES) {
        long points = Math.max(1, Math.round(196 * Math.sqrt(share * (1 - share) / walks)));
        List<String> evidence = new ArrayList<>();
        evidence.add(
            String.format(
                Locale.ROOT,
                "%s of %s, give or take %s, with the library code that it calls.",
                Text.duration(method.value()),
                Text.duration(all.value()),
                Text.count(points, "point")));
        addPlaces(method, evidence);
        String text = brief(method.name) + " uses " + percent(share) + " of the CPU time.";
        found.add(new Finding("cpu", share * load, text, evidence, Kind.CPU, method.name, ""));
      }
    }
    if (!methods.isEmpty()
        && methods.get(0).shareOf(all) < CPU_SHARE
        && walks >= 10 * LEAST_SAMPLES) {
      Amounts first = methods.get(0);
      String evidence =
          "The most is "
              + percent(first.shareOf(all))
              + ", in "
              + first.name
              + " and the library code that it calls.";
      found.add(
          new Finding(
              "spread",
              0,
              "No one Java method stands out in the CPU time.",
              List.of(evidence),
              Kind.CPU,
              first.name,
              ""));
    }
  }

  private void compiler() {
    Profile profile = profiles.of(Kind.CPU);
    List<Profile.Group> groups = profile.groups();
    long[] values = new long[groups.size()];
    for (int row = 0; row < profile.rowCount(); row++) {
      values[profile.group(row)] += profile.value(row);
    }
    long total = 0;
    long compiling = 0;
    for (int group = 0; group < values.length; group++) {
      total += values[group];
      compiling += groups.get(group).thread().matches("C[12] CompilerThre.*") ? values[group] : 0;
    }
    double share = (double) compiling / Math.max(1, total);
    long walks = profile.sources().stream().mapToLong(Source::walks).sum();
    if (share >= COMPILER_SHARE && share * walks >= LEAST_SAMPLES) {
      List<String> evidence =
          List.of(
              Text.duration(compiling)
                  + " on the compiler's threads, as in a JVM that is warming up.",
              "To see the steady state, record for longer and leave out the start with --from.");
      String text = "The JIT compiler uses " + percent(share) + " of the CPU time.";
      found.add(new Finding("compiler", share / 4, text, evidence, Kind.CPU, "", ""));
    }
  }

  private void locks() {
    Amounts all = Amounts.ofRows(profiles.of(Kind.LOCKS));
    Amounts holders = Amounts.ofRows(profiles.of(Kind.HOLDERS));
    long elapsed = elapsed(Kind.LOCKS);
    for (Amounts lock : all.by(Part::label).stream().limit(LOCKS).toList()) {
      double threads = elapsed == 0 ? lock.shareOf(all) / 2 : (double) lock.value() / elapsed;
      if (threads < BLOCKED_THREADS) {
        return;
      }
      Amounts line = lock.largest(part -> places.line(part.stack()));
      String method = line.largest(part -> places.method(part.stack())).name;
      List<String> evidence = new ArrayList<>();
      if (elapsed > 0) {
        evidence.add(String.format(Locale.ROOT, "On average %.2f threads were blocked.", threads));
      }
      evidence.add(line.partOf(lock) + " of the waiting is at " + line.name + ".");
      Amounts sampled = holders.where(it -> it.label().equals(lock.name));
      Amounts held = sampled.where(it -> places.isJava(it.stack()));
      // If few holders were seen, those may be another lock's of the same class.
      if (held.shareOf(sampled) >= LEAST_SEEN_HOLDERS) {
        Amounts holding = held.largest(part -> places.line(part.stack()));
        // A server's acceptors queue behind the one that waits for a connection. All are idle.
        if (holding.name.equals(line.name)
            && holding.largest(part -> places.innermost(part.stack())).name.equals("Net.accept")) {
          continue;
        }
        evidence.add(
            "Its holder was "
                + (holding.value() == held.value() ? "always" : "most often")
                + " seen at "
                + holding.name
                + inner(holding, places)
                + ".");
      }
      String which = lock.name.isEmpty() ? "locks" : "a lock on " + lock.name;
      String text = "Threads waited " + Text.duration(lock.value()) + " for " + which + ".";
      found.add(
          new Finding("lock", Math.min(1, threads), text, evidence, Kind.LOCKS, method, lock.name));
    }
  }

  /** Only waits under the application's own code count, since a pool's idle threads have none. */
  private void waiting() {
    Profile profile = profiles.of(Kind.WALL);
    long length = idleThreadsTime(profile);
    Amounts all =
        Amounts.ofRows(profile)
            .where(part -> places.isApplication(part.stack()) && !part.label().isEmpty());
    Predicate<Part> isIdle =
        part ->
            part.value() >= IDLE_SHARE * length
                // Any number of virtual threads may share that name.
                && !part.thread().equals(ThreadIdentity.UNNAMED)
                && !part.label().equals(RUNNING)
                && !part.label().equals(ThreadStates.BLOCKED);
    Amounts working = all.where(isIdle.negate());
    LockWaits atLocks = new LockWaits(profiles, places);
    Amounts state =
        working
            .where(
                part -> !part.label().equals(RUNNING) && !part.label().equals(ThreadStates.PINNED))
            .where(part -> !atLocks.has(part))
            .largest(part -> places.method(part.stack()) + '\0' + part.label());
    String method = state.largest(part -> places.method(part.stack())).name;
    String label = state.largest(Part::label).name;
    double share = state.shareOf(working);
    if (share >= WAITING_SHARE && state.count() >= LEAST_SAMPLES) {
      List<String> evidence = new ArrayList<>();
      evidence.add(
          "That is "
              + percent(share)
              + " of the time that threads spent in the application's code.");
      addPlaces(state, evidence);
      addIdle(all.where(isIdle), evidence);
      String text =
          "In "
              + brief(method)
              + ", threads spent "
              + Text.duration(state.value())
              + " "
              + label
              + ".";
      found.add(new Finding("waiting", share / 3, text, evidence, Kind.WALL, method, label));
    }
  }

  /** A thread's name recurs in each file of its program, be they periods of one JVM or a fleet. */
  private static long idleThreadsTime(Profile profile) {
    return profile.sources().stream()
        .collect(groupingBy(Source::program, summingLong(Source::durationNanos)))
        .values()
        .stream()
        .reduce(0L, Math::max);
  }

  /** A thread that is stuck looks just like an idle one, so its time must not go unsaid. */
  private void addIdle(Amounts idle, List<String> evidence) {
    Amounts line = idle.largest(part -> places.line(part.stack()));
    if (idle.value() > 0) {
      evidence.add(
          "The share leaves out "
              + Text.duration(idle.value())
              + " of threads that stayed in one place, as idle or stuck ones do; "
              + line.partOf(idle).toLowerCase(Locale.ROOT)
              + " of it is at "
              + line.name
              + ".");
    }
  }

  private void allocation() {
    Amounts all = Amounts.ofRows(profiles.of(Kind.ALLOC));
    long elapsed = elapsed(Kind.ALLOC);
    double rate = elapsed == 0 ? BUSY_BYTES_PER_NANO : (double) all.value() / elapsed;
    for (Amounts method : memoryMethods(rate >= LEAST_BYTES_PER_NANO ? all : new Amounts())) {
      double share = method.shareOf(all);
      String pace =
          elapsed == 0 ? "" : ", " + Text.size(Math.round(1e9 * share * rate)) + " a second";
      String text =
          brief(method.name) + " allocates " + percent(share) + " of all bytes" + pace + ".";
      double weight = share * Math.min(1, rate / BUSY_BYTES_PER_NANO) / 3;
      found.add(
          new Finding(
              "allocation", weight, text, ofMemory(method, all), Kind.ALLOC, method.name, ""));
    }
  }

  private void live() {
    Amounts all = Amounts.ofRows(profiles.of(Kind.LIVE));
    for (Amounts method : memoryMethods(all)) {
      String text =
          Text.size(method.value()) + " that " + brief(method.name) + " allocated is still live.";
      double weight = method.shareOf(all) * Math.min(1, method.value() / (10.0 * LEAST_BYTES)) / 2;
      found.add(
          new Finding("live", weight, text, ofMemory(method, all), Kind.LIVE, method.name, ""));
    }
  }

  private void nativeMemory() {
    Amounts all = Amounts.ofRows(profiles.of(Kind.NATIVE));
    for (Amounts method : memoryMethods(all)) {
      String text =
          Text.size(method.value())
              + " that "
              + brief(method.name)
              + " allocated outside the heap is still held.";
      double weight = method.shareOf(all) * Math.min(1, method.value() / (10.0 * LEAST_BYTES)) / 2;
      found.add(
          new Finding("native", weight, text, ofMemory(method, all), Kind.NATIVE, method.name, ""));
    }
  }

  private void exceptions() {
    Amounts type = Amounts.ofRows(profiles.of(Kind.EXCEPTIONS)).largest(Part::label);
    Amounts method = type.largest(part -> places.method(part.stack()));
    double perSecond = 1e9 * method.value() / Math.max(1, elapsed(Kind.EXCEPTIONS));
    if (perSecond >= STORM_PER_SECOND && method.value() >= STORM_PER_SECOND) {
      List<String> evidence = new ArrayList<>();
      addPlaces(method, evidence);
      String text =
          String.format(
              Locale.ROOT,
              "%s makes %,.0f exceptions a second, of %s.",
              brief(method.name),
              perSecond,
              type.name);
      found.add(
          new Finding(
              "exceptions",
              Math.min(1, perSecond / STORM_PER_SECOND / 100),
              text,
              evidence,
              Kind.EXCEPTIONS,
              method.name,
              type.name));
    }
  }

  private List<Amounts> memoryMethods(Amounts all) {
    return byMethod(all).stream()
        .limit(1)
        .filter(method -> method.shareOf(all) >= MEMORY_SHARE && method.value() >= LEAST_BYTES)
        .toList();
  }

  private List<String> ofMemory(Amounts method, Amounts all) {
    Amounts type = method.largest(Part::label);
    String ofType =
        type.name.isEmpty() ? "" : " " + type.partOf(method) + " of it is " + type.name + ".";
    List<String> evidence = new ArrayList<>();
    evidence.add(Text.size(method.value()) + " of " + Text.size(all.value()) + "." + ofType);
    addPlaces(method, evidence);
    return evidence;
  }

  private void addPlaces(Amounts method, List<String> evidence) {
    Amounts line = method.largest(part -> places.line(part.stack()));
    evidence.add(line.partOf(method) + " of that is at " + line.name + inner(line, places) + ".");
    Amounts caller = method.largest(part -> places.caller(part.stack()));
    if (!caller.name.isEmpty() && caller.shareOf(method) >= NOTABLE_SHARE) {
      evidence.add(caller.partOf(method) + " is called from " + brief(caller.name) + ".");
    }
  }

  /** Names the code that much of a line's amount is really in, if that is not the line's own. */
  static String inner(Amounts line, Places places) {
    Amounts leaf = line.largest(part -> places.innermost(part.stack()));
    if (leaf.shareOf(line) < NOTABLE_SHARE
        || line.name.equals(leaf.name)
        || line.name.startsWith(leaf.name + '(')) {
      return "";
    }
    boolean isAll = leaf.value() == line.value();
    return (isAll ? ", in " : ", " + percent(leaf.shareOf(line)) + " of it in ") + leaf.name;
  }

  private List<Amounts> byMethod(Amounts all) {
    return all.where(part -> places.isJava(part.stack())).by(part -> places.method(part.stack()));
  }

  /** Summed over recordings, so that a rate is that of one JVM. */
  private long elapsed(Kind kind) {
    return profiles.of(kind).sources().stream().mapToLong(Source::durationNanos).sum();
  }
}
