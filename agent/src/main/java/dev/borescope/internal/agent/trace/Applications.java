package dev.borescope.internal.agent.trace;

import dev.borescope.internal.agent.platform.Messages;
import dev.borescope.internal.boot.TraceLink;
import dev.borescope.internal.codecs.trc.Template;
import dev.borescope.internal.codecs.trc.Tracepoint;
import dev.borescope.internal.codecs.trc.TracepointType;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.trace.Action;
import dev.borescope.internal.options.trace.Declaration;
import dev.borescope.internal.options.trace.Selector;
import dev.borescope.internal.options.trace.TraceOptions;
import dev.borescope.internal.options.trace.Tracepoints;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.Listener;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The engine's side of the application's jar. */
final class Applications extends TraceLink {
  static final int MAX_TRACEPOINTS = 1 << 16;

  private static final String JAR_CLASS = "dev.borescope.trace.Trace";

  private record Component(int first, List<String> templates) {}

  private final Engine engine;
  private final TraceRecorder recorder;

  /** An application that ran well until somebody attached must not begin to throw. */
  private final boolean throwsOnMismatch;

  private final Map<String, Component> components = new HashMap<>();

  /** By tracepoint: the types that last suited it. Callers pass constants, so identity will do. */
  private volatile @Nullable String[] suited = new String[0];

  private volatile boolean hadListener;

  Applications(Engine engine, TraceRecorder recorder, boolean throwsOnMismatch) {
    this.engine = engine;
    this.recorder = recorder;
    this.throwsOnMismatch = throwsOnMismatch;
  }

  /**
   * Tells the copies of the jar that were loaded before the agent. Later ones ask for themselves.
   */
  void announce() {
    try (Jvmti jvmti = Environment.open("borescope")) {
      for (Class<?> type : jvmti.classes().loaded()) {
        if (type.getName().equals(JAR_CLASS)) {
          java.lang.reflect.Method connect = type.getDeclaredMethod("connect");
          connect.setAccessible(true);
          connect.invoke(null);
        }
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      engine.names.note("The application's tracepoints could not be reached (" + e + ").");
    }
  }

  synchronized void noteUnknown(TraceOptions options) {
    if (engine.plan.hasExternal && !hadListener) {
      engine.names.note(
          "Nothing received external=, since the application added no listener with Trace.addListener.");
    }
    for (String name : options.applications()) {
      if (!components.containsKey(name)) {
        engine.names.note(
            "'"
                + name
                + "' is not a built-in component, and the application registered none of that name.");
      }
    }
  }

  @Override
  public synchronized int register(String name, String[] templates, boolean[] on) {
    engine.mute(true);
    try {
      String key = name.toLowerCase(Locale.ROOT);
      Component known = components.get(key);
      if (known == null) {
        known = new Component(engine.register(declare(name, templates)), List.of(templates));
        components.put(key, known);
      }
      if (known.first < 0 || !known.templates.equals(List.of(templates))) {
        throw new IllegalArgumentException(
            known.first < 0 ? "there are too many tracepoints" : "its name is taken");
      }
      suited = new String[engine.plan.routes.length];
      engine.drive(known.first, on);
      return known.first;
    } catch (IllegalArgumentException e) {
      String sentence = "The component '" + name + "' was refused: " + e.getMessage() + '.';
      if (engine.names.note(sentence)) {
        Messages.print(sentence);
      }
      return -1;
    } finally {
      engine.mute(false);
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean accepts(int tracepoint, String types) {
    @Nullable String[] known = suited;
    if (tracepoint >= known.length || known[tracepoint] == types) {
      return true;
    }
    engine.mute(true);
    try {
      Declaration point = engine.names.names.tracepoint(tracepoint);
      if (!suits(Template.parse(point.text()).slots(), types)) {
        engine.names.note(
            "The values of " + point.id() + " do not suit its template, '" + point.text() + "'.");
        if (throwsOnMismatch) {
          return false;
        }
      }
      known[tracepoint] = types;
      return true;
    } finally {
      engine.mute(false);
    }
  }

  @Override
  public boolean set(String options) {
    try {
      recorder.configure(options, true);
      return true;
    } catch (BadInputException e) {
      Messages.print(String.valueOf(e.getMessage()));
      return false;
    }
  }

  @Override
  public void act(String action) {
    engine.actions.runNow(Action.valueOf(action));
  }

  @Override
  public void listen(Listener listener, boolean listens) {
    engine.listeners.remove(listener);
    if (listens) {
      hadListener = true;
      engine.listeners.add(listener);
    }
  }

  private static List<Declaration> declare(String name, String[] templates) {
    if (!Selector.isName(name) || Tracepoints.isReserved(name)) {
      throw new IllegalArgumentException(
          "the name is reserved, or is not ASCII letters and digits");
    }
    List<Declaration> points = new ArrayList<>();
    for (String template : templates) {
      int type = template.charAt(0) - '0';
      String text = template.substring(2);
      // It refuses what a file could not hold.
      Tracepoint.of(name, points.size(), TracepointType.of(type), 5, text);
      points.add(new Declaration(name, points.size(), type, 5, "", text));
    }
    return points;
  }

  private static boolean suits(List<Template.Slot> slots, String types) {
    boolean suits = slots.size() == types.length();
    for (int index = 0; suits && index < slots.size(); index++) {
      String allowed =
          switch (slots.get(index)) {
            case CHAR -> "BC";
            case SHORT, INT -> "BCI";
            case LONG -> "BCIJ";
            case POINTER -> "JLT";
            case DOUBLE -> "FD";
            case C_STRING, TEXT -> "LT";
          };
      suits = allowed.indexOf(types.charAt(index)) >= 0;
    }
    return suits;
  }
}
