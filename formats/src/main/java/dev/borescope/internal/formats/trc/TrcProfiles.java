package dev.borescope.internal.formats.trc;

import dev.borescope.internal.recording.Frame;
import dev.borescope.internal.recording.FrameKind;
import dev.borescope.internal.recording.Kind;
import dev.borescope.internal.recording.Method;
import dev.borescope.internal.recording.Profile;
import dev.borescope.internal.recording.Profiles;
import dev.borescope.internal.recording.Source;
import dev.borescope.internal.recording.StackTree;
import dev.borescope.internal.recording.names.DisplayNames;
import dev.borescope.internal.recording.timing.Buckets;
import dev.borescope.internal.recording.timing.CallTimes;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes profiles of a trace: the time and calls of its traced methods or, if it has none, a count
 * of its tracepoints.
 */
public final class TrcProfiles {
  private static final String METHOD_TRACE = "mt";
  private static final String THREAD_END = "dg.262";
  private static final String COMMAND = "-Dsun.java.command=";

  // The first of six numbers each in the method trace.
  private static final int ENTRIES = 0;
  private static final int RETURNS = 6;
  private static final int THROWS = 22;
  private static final int VARIANTS = 6;

  private record Traced(int frame, Method method, CallTimes times) {}

  private record Call(Traced traced, int stack, long start) {}

  private static final class TracedThread {
    final Deque<Call> calls = new ArrayDeque<>();

    /** How often each frame is in {@link #calls}. */
    final Map<Integer, Integer> open = new HashMap<>();

    String name = "";
    long latest;
  }

  private record Hit(String thread, Site site) {}

  private final Profiles profiles;
  private final Map<List<Object>, Traced> methods = new HashMap<>();
  private final Map<Long, TracedThread> threads = new HashMap<>();
  private final Map<Hit, Long> hits = new HashMap<>();
  private long calls;
  private long strayExits;
  private long first = Long.MAX_VALUE;
  private long last = Long.MIN_VALUE;

  private TrcProfiles(Profiles profiles) {
    this.profiles = profiles;
  }

  public static void readInto(Profiles profiles, Path name) {
    try (TrcFile file = TrcFile.open(name)) {
      Catalogue catalogue = Catalogues.read(Catalogues.find(file.paths()));
      catalogue.addMissing(methodTrace());
      new TrcProfiles(profiles).read(name, file, file.events(catalogue, true, id -> true));
    }
  }

  /** Every release numbers these alike, so a method trace needs no catalogue. */
  private static Catalogue methodTrace() {
    Catalogue catalogue = new Catalogue();
    for (int variant = 0; variant < VARIANTS; variant++) {
      String text = "%.*s.%.*s%.*s";
      catalogue.add(Tracepoint.of(METHOD_TRACE, ENTRIES + variant, TracepointType.ENTRY, 5, text));
      catalogue.add(Tracepoint.of(METHOD_TRACE, RETURNS + variant, TracepointType.EXIT, 5, text));
      catalogue.add(
          Tracepoint.of(METHOD_TRACE, THROWS + variant, TracepointType.EXIT_EXCEPTION, 5, text));
    }
    return catalogue;
  }

  private void read(Path name, TrcFile file, Events events) {
    while (events.next()) {
      add(events);
    }
    threads.values().forEach(this::finish);
    methods.values().forEach(traced -> profiles.timings().add(traced.method, traced.times));
    List<String> warnings = new ArrayList<>(events.warnings());
    if (calls == 0) {
      hits.forEach(this::count);
      warnings.add(
          "The trace names no method, so these are counts of its tracepoints. 'borescope"
              + " traceformat' shows each.");
    } else if (strayExits > 0) {
      warnings.add(
          "The trace lacks the start of some calls, which are left out; so stacks may lack their"
              + " outer frames.");
    }
    TrcHeader header = file.header();
    boolean any = events.count() > 0 && file.clock().tellsTime();
    Source source =
        new Source(
            name.toString(),
            Source.NO_PID,
            program(header),
            header.jvm(),
            any ? Instant.EPOCH.plusNanos(first) : Instant.ofEpochMilli(header.startMillis()),
            any ? last - first : 0,
            0,
            false,
            calls > 0 ? calls : events.count(),
            0,
            0,
            0,
            file.warnings().isEmpty(),
            List.copyOf(warnings));
    profiles.of(Kind.CALLS).addSource(source);
    if (calls > 0) {
      profiles.of(Kind.TIME).addSource(source);
    }
  }

  private static String program(TrcHeader header) {
    return header.jvmOptions().stream()
        .filter(option -> option.startsWith(COMMAND))
        .map(option -> option.substring(COMMAND.length()).split(" ", -1)[0])
        .findFirst()
        .orElse("");
  }

  private void add(Events event) {
    long now = event.epochNanos();
    first = Math.min(first, now);
    last = Math.max(last, now);
    TracedThread thread = threads.computeIfAbsent(event.threadId(), id -> new TracedThread());
    thread.name = event.threadName();
    // Some JVMs' clocks step back by a tick.
    long elapsed = Math.max(0, now - thread.latest);
    thread.latest += elapsed;
    if (!thread.calls.isEmpty()) {
      add(Kind.TIME, thread.calls.element().stack, thread.name, 0, elapsed);
    }
    Tracepoint tracepoint = event.site().tracepoint();
    TracepointType type = tracepoint.type();
    boolean isCall =
        tracepoint.component().equals(METHOD_TRACE) && (type.isEntry() || type.isExit());
    List<Object> values = isCall ? event.values() : List.of();
    if (values.size() >= 3) {
      Traced traced = methods.computeIfAbsent(List.copyOf(values.subList(0, 3)), this::traced);
      if (type.isEntry()) {
        enter(thread, traced);
      } else {
        exit(thread, traced);
      }
    } else if (calls == 0) {
      hits.merge(new Hit(thread.name, event.site()), 1L, Long::sum);
    }
    if (event.site().id().equals(THREAD_END)) {
      finish(thread);
      threads.remove(event.threadId());
    }
  }

  private Traced traced(List<Object> names) {
    Method method =
        DisplayNames.of(
            new Method(
                names.get(0).toString(), names.get(1).toString(), names.get(2).toString(), ""));
    int frame = profiles.stacks().addFrame(new Frame(method, Frame.NO_LINE, FrameKind.JAVA));
    return new Traced(frame, method, new CallTimes());
  }

  private void enter(TracedThread thread, Traced traced) {
    int caller = thread.calls.isEmpty() ? StackTree.ROOT : thread.calls.element().stack;
    int stack = profiles.stacks().push(caller, traced.frame);
    thread.calls.push(new Call(traced, stack, thread.latest));
    thread.open.merge(traced.frame, 1, Integer::sum);
    traced.times.add(1, 0, 0, 0);
    calls++;
    add(Kind.CALLS, stack, thread.name, 1, 1);
    add(Kind.TIME, stack, thread.name, 1, 0);
  }

  /** Calls above the one that ends have lost their exits, and stay unfinished. */
  private void exit(TracedThread thread, Traced traced) {
    if (thread.open.getOrDefault(traced.frame, 0) == 0) {
      strayExits++;
      return;
    }
    Call call = pop(thread);
    while (call.traced.frame != traced.frame) {
      call = pop(thread);
    }
    long nanos = thread.latest - call.start;
    traced.times.add(0, 0, nanos, nanos);
    traced.times.addToBucket(Buckets.of(nanos), 1);
  }

  private Call pop(TracedThread thread) {
    Call call = thread.calls.pop();
    if (thread.open.merge(call.traced.frame, -1, Integer::sum) == 0) {
      call.traced.times.add(0, thread.latest - call.start, 0, 0);
    }
    return call;
  }

  private void finish(TracedThread thread) {
    while (!thread.calls.isEmpty()) {
      pop(thread);
    }
  }

  private void count(Hit hit, long count) {
    Tracepoint tracepoint = hit.site.tracepoint();
    String text = hit.site.isCatalogued() ? " " + tracepoint.flaggedText().strip() : "";
    List<Frame> stack = new ArrayList<>();
    for (String name : List.of(tracepoint.component(), hit.site.id() + text)) {
      stack.add(new Frame(new Method("", name, "", ""), Frame.NO_LINE, FrameKind.JAVA));
    }
    add(Kind.CALLS, profiles.stacks().add(stack), hit.thread, count, count);
  }

  private void add(Kind kind, int stack, String thread, long count, long value) {
    Profile profile = profiles.of(kind);
    profile.add(stack, profile.addGroup(thread, ""), count, value);
  }
}
