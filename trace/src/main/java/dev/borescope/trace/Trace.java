package dev.borescope.trace;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * An application's own tracepoints, with the methods of {@code com.ibm.jvm.Trace}. Without
 * Borescope's agent every call does nothing. Any thread may call any method.
 *
 * <pre>{@code
 * static final int SHOP = Trace.registerApplication("Shop", new String[] {
 *     Trace.ENTRY + "order %d for %s", Trace.EXIT + "order"});
 *
 * Trace.trace(SHOP, 0, number, customer);   // recorded under --trace maximal=Shop
 * }</pre>
 *
 * <p>Each {@code trace} method fires the tracepoint at an index of a handle's templates. Values are
 * stored as they are, and formatted when the trace is read: {@code %s} takes a string, {@code %p}
 * an object, {@code %d}, {@code %u} and {@code %x} an int or a byte, {@code %lld} a long, {@code
 * %c} a char and {@code %f} a float or a double. No {@code toString} is called.
 *
 * <p>If the values of a tracepoint that is on do not suit its template, the call throws {@link
 * IllegalArgumentException}, as in J9. Under an agent that was attached later it never throws.
 */
public final class Trace {
  /** Starts the template of an ordinary event. */
  public static final String EVENT = "0 ";

  /** Starts the template of a failure. */
  public static final String EXCEPTION = "1 ";

  /** Starts the template of a beginning. */
  public static final String ENTRY = "2 ";

  /** Starts the template of an end. */
  public static final String EXIT = "4 ";

  /** Starts the template of an end by failure. */
  public static final String EXCEPTION_EXIT = "5 ";

  private static final String LINK = "dev.borescope.internal.boot.TraceLink";
  private static final List<TraceListener> LISTENERS = new CopyOnWriteArrayList<>();
  private static volatile Application[] applications = {};
  private static volatile @Nullable Agent agent;

  static {
    connect();
  }

  private static volatile boolean toldOfNoTrace;

  private Trace() {}

  /**
   * Only initializes this class, as any other call does.
   *
   * @deprecated as in J9; it is here so that old code compiles
   */
  @Deprecated
  public static void initializeTrace() {}

  /**
   * Makes a component whose tracepoints are numbered as the templates are.
   *
   * @param name ASCII letters, digits, _ and -; options name it in any case
   * @param templates each a constant such as {@link #EVENT}, then a printf text
   * @return a handle, or -1 if a template or the name is refused. Tracing with -1 does nothing
   */
  public static synchronized int registerApplication(
      @Nullable String name, @Nullable String @Nullable [] templates) {
    if (name == null || templates == null) {
      return -1;
    }
    String[] copy = new String[templates.length];
    for (int index = 0; index < copy.length; index++) {
      String template = templates[index];
      if (template == null
          || template.indexOf(' ') != 1
          || "01245".indexOf(template.charAt(0)) < 0) {
        return -1;
      }
      copy[index] = template;
    }
    for (int handle = 0; handle < applications.length; handle++) {
      if (applications[handle].name.equalsIgnoreCase(name)) {
        return Arrays.equals(applications[handle].templates, copy) ? handle : -1;
      }
    }
    Application application = new Application(name, copy);
    Agent running = running();
    if (running != null && !running.register(application)) {
      return -1;
    }
    Application[] longer = Arrays.copyOf(applications, applications.length + 1);
    longer[longer.length - 1] = application;
    applications = longer;
    return longer.length - 1;
  }

  /**
   * Applies trace options, such as {@code maximal=Shop} or {@code methods=com/shop/Cart.*()}.
   *
   * @return 0, or -1 if they are wrong or nothing is tracing. Standard error says which, the latter
   *     only once
   */
  public static int set(String options) {
    Agent running = running();
    if (running == null && !toldOfNoTrace) {
      toldOfNoTrace = true;
      System.err.println(
          "borescope: Trace.set does nothing, since this JVM is not being traced; use 'borescope run' or 'attach' with --trace");
    }
    return running != null && running.set(options) ? 0 : -1;
  }

  /** Saves the buffers as {@code Snap.DATE.TIME.PID.N.trc} in the working directory. */
  public static void snap() {
    act("SNAP");
  }

  /** Stops tracing on every thread. One {@link #resume} undoes any number of these. */
  public static void suspend() {
    act("SUSPEND");
  }

  /** Undoes {@link #suspend}. */
  public static void resume() {
    act("RESUME");
  }

  /** Adds one to this thread's count. It is traced while that is zero or less. */
  public static void suspendThis() {
    act("SUSPENDTHIS");
  }

  /** Takes one from this thread's count. */
  public static void resumeThis() {
    act("RESUMETHIS");
  }

  /** A clock in microseconds, for measuring intervals. */
  public static long getMicros() {
    return System.nanoTime() / 1000;
  }

  /** Has a listener hear {@code external}, in this trace and in any that is attached later. */
  public static synchronized void addListener(TraceListener listener) {
    LISTENERS.add(Objects.requireNonNull(listener));
    listen();
  }

  /** Does nothing for a listener that was not added. */
  public static synchronized void removeListener(TraceListener listener) {
    LISTENERS.remove(listener);
    listen();
  }

  public static void trace(int handle, int id) {
    fire(begin(handle, id, ""));
  }

  public static void trace(int handle, int id, @Nullable String a) {
    fire(with(begin(handle, id, "T"), a));
  }

  public static void trace(int handle, int id, @Nullable String a, @Nullable String b) {
    fire(with(with(begin(handle, id, "TT"), a), b));
  }

  public static void trace(
      int handle, int id, @Nullable String a, @Nullable String b, @Nullable String c) {
    fire(with(with(with(begin(handle, id, "TTT"), a), b), c));
  }

  public static void trace(int handle, int id, int a) {
    fire(with(begin(handle, id, "I"), a));
  }

  public static void trace(int handle, int id, int a, int b) {
    fire(with(with(begin(handle, id, "II"), a), b));
  }

  public static void trace(int handle, int id, int a, int b, int c) {
    fire(with(with(with(begin(handle, id, "III"), a), b), c));
  }

  public static void trace(int handle, int id, long a) {
    fire(with(begin(handle, id, "J"), a));
  }

  public static void trace(int handle, int id, long a, long b) {
    fire(with(with(begin(handle, id, "JJ"), a), b));
  }

  public static void trace(int handle, int id, long a, long b, long c) {
    fire(with(with(with(begin(handle, id, "JJJ"), a), b), c));
  }

  public static void trace(int handle, int id, byte a) {
    fire(with(begin(handle, id, "B"), a));
  }

  public static void trace(int handle, int id, byte a, byte b) {
    fire(with(with(begin(handle, id, "BB"), a), b));
  }

  public static void trace(int handle, int id, byte a, byte b, byte c) {
    fire(with(with(with(begin(handle, id, "BBB"), a), b), c));
  }

  public static void trace(int handle, int id, char a) {
    fire(with(begin(handle, id, "C"), a));
  }

  public static void trace(int handle, int id, char a, char b) {
    fire(with(with(begin(handle, id, "CC"), a), b));
  }

  public static void trace(int handle, int id, char a, char b, char c) {
    fire(with(with(with(begin(handle, id, "CCC"), a), b), c));
  }

  public static void trace(int handle, int id, float a) {
    fire(with(begin(handle, id, "F"), a));
  }

  public static void trace(int handle, int id, float a, float b) {
    fire(with(with(begin(handle, id, "FF"), a), b));
  }

  public static void trace(int handle, int id, float a, float b, float c) {
    fire(with(with(with(begin(handle, id, "FFF"), a), b), c));
  }

  public static void trace(int handle, int id, double a) {
    fire(with(begin(handle, id, "D"), a));
  }

  public static void trace(int handle, int id, double a, double b) {
    fire(with(with(begin(handle, id, "DD"), a), b));
  }

  public static void trace(int handle, int id, double a, double b, double c) {
    fire(with(with(with(begin(handle, id, "DDD"), a), b), c));
  }

  public static void trace(int handle, int id, @Nullable Object a) {
    fire(with(begin(handle, id, "L"), a));
  }

  public static void trace(int handle, int id, @Nullable Object a, @Nullable Object b) {
    fire(with(with(begin(handle, id, "LL"), a), b));
  }

  public static void trace(int handle, int id, @Nullable String a, @Nullable Object b) {
    fire(with(with(begin(handle, id, "TL"), a), b));
  }

  public static void trace(int handle, int id, @Nullable Object a, @Nullable String b) {
    fire(with(with(begin(handle, id, "LT"), a), b));
  }

  public static void trace(
      int handle, int id, @Nullable String a, @Nullable Object b, @Nullable String c) {
    fire(with(with(with(begin(handle, id, "TLT"), a), b), c));
  }

  public static void trace(
      int handle, int id, @Nullable Object a, @Nullable String b, @Nullable Object c) {
    fire(with(with(with(begin(handle, id, "LTL"), a), b), c));
  }

  public static void trace(int handle, int id, @Nullable String a, int b) {
    fire(with(with(begin(handle, id, "TI"), a), b));
  }

  public static void trace(int handle, int id, int a, @Nullable String b) {
    fire(with(with(begin(handle, id, "IT"), a), b));
  }

  public static void trace(int handle, int id, @Nullable String a, int b, @Nullable String c) {
    fire(with(with(with(begin(handle, id, "TIT"), a), b), c));
  }

  public static void trace(int handle, int id, int a, @Nullable String b, int c) {
    fire(with(with(with(begin(handle, id, "ITI"), a), b), c));
  }

  public static void trace(int handle, int id, @Nullable String a, long b) {
    fire(with(with(begin(handle, id, "TJ"), a), b));
  }

  public static void trace(int handle, int id, long a, @Nullable String b) {
    fire(with(with(begin(handle, id, "JT"), a), b));
  }

  public static void trace(int handle, int id, @Nullable String a, long b, @Nullable String c) {
    fire(with(with(with(begin(handle, id, "TJT"), a), b), c));
  }

  public static void trace(int handle, int id, long a, @Nullable String b, long c) {
    fire(with(with(with(begin(handle, id, "JTJ"), a), b), c));
  }

  public static void trace(int handle, int id, @Nullable String a, byte b) {
    fire(with(with(begin(handle, id, "TB"), a), b));
  }

  public static void trace(int handle, int id, byte a, @Nullable String b) {
    fire(with(with(begin(handle, id, "BT"), a), b));
  }

  public static void trace(int handle, int id, @Nullable String a, byte b, @Nullable String c) {
    fire(with(with(with(begin(handle, id, "TBT"), a), b), c));
  }

  public static void trace(int handle, int id, byte a, @Nullable String b, byte c) {
    fire(with(with(with(begin(handle, id, "BTB"), a), b), c));
  }

  public static void trace(int handle, int id, @Nullable String a, char b) {
    fire(with(with(begin(handle, id, "TC"), a), b));
  }

  public static void trace(int handle, int id, char a, @Nullable String b) {
    fire(with(with(begin(handle, id, "CT"), a), b));
  }

  public static void trace(int handle, int id, @Nullable String a, char b, @Nullable String c) {
    fire(with(with(with(begin(handle, id, "TCT"), a), b), c));
  }

  public static void trace(int handle, int id, char a, @Nullable String b, char c) {
    fire(with(with(with(begin(handle, id, "CTC"), a), b), c));
  }

  public static void trace(int handle, int id, @Nullable String a, float b) {
    fire(with(with(begin(handle, id, "TF"), a), b));
  }

  public static void trace(int handle, int id, float a, @Nullable String b) {
    fire(with(with(begin(handle, id, "FT"), a), b));
  }

  public static void trace(int handle, int id, @Nullable String a, float b, @Nullable String c) {
    fire(with(with(with(begin(handle, id, "TFT"), a), b), c));
  }

  public static void trace(int handle, int id, float a, @Nullable String b, float c) {
    fire(with(with(with(begin(handle, id, "FTF"), a), b), c));
  }

  public static void trace(int handle, int id, @Nullable String a, double b) {
    fire(with(with(begin(handle, id, "TD"), a), b));
  }

  public static void trace(int handle, int id, double a, @Nullable String b) {
    fire(with(with(begin(handle, id, "DT"), a), b));
  }

  public static void trace(int handle, int id, @Nullable String a, double b, @Nullable String c) {
    fire(with(with(with(begin(handle, id, "TDT"), a), b), c));
  }

  public static void trace(int handle, int id, double a, @Nullable String b, double c) {
    fire(with(with(with(begin(handle, id, "DTD"), a), b), c));
  }

  /** The agent calls this too, by name, as a trace starts. */
  private static synchronized void connect() {
    try {
      Class.forName(LINK, false, Trace.class.getClassLoader());
      Class.forName(LINK + "$Listener", false, Trace.class.getClassLoader());
    } catch (ClassNotFoundException absent) {
      return;
    }
    Agent found = running() == null ? Agent.find(LISTENERS) : null;
    if (found != null) {
      for (Application application : applications) {
        found.register(application);
      }
      agent = found;
      listen();
    }
  }

  private static @Nullable Agent running() {
    Agent known = agent;
    return known != null && known.isRunning() ? known : null;
  }

  private static void listen() {
    Agent running = running();
    if (running != null) {
      running.listen();
    }
  }

  private static void act(String action) {
    Agent running = running();
    if (running != null) {
      running.act(action);
    }
  }

  /** Null unless the tracepoint is on. That answer takes a few loads and no call. */
  private static @Nullable Object begin(int handle, int id, String types) {
    Application[] known = applications;
    if (handle < 0 || handle >= known.length) {
      return null;
    }
    boolean[] on = known[handle].on;
    Agent running = id >= 0 && id < on.length && on[id] ? running() : null;
    return running == null ? null : running.begin(known[handle], id, types);
  }

  private static @Nullable Object with(@Nullable Object token, long value) {
    return token == null ? null : Agent.with(token, value);
  }

  private static @Nullable Object with(@Nullable Object token, double value) {
    return token == null ? null : Agent.with(token, value);
  }

  private static @Nullable Object with(@Nullable Object token, @Nullable Object value) {
    return token == null ? null : Agent.with(token, value);
  }

  private static void fire(@Nullable Object token) {
    if (token != null) {
      Agent.fire(token);
    }
  }
}
