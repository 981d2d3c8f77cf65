package dev.borescope.internal.agent.watch;

import dev.borescope.internal.agent.instrument.ThreadStateTable;
import dev.borescope.internal.agent.trace.Masks;
import dev.borescope.internal.agent.trace.RunningTrace;
import dev.borescope.internal.boot.TraceProbe;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.options.trace.TextMask;
import dev.borescope.internal.options.values.MethodSelector;
import dev.borescope.internal.options.watch.WatchOptions;
import org.jspecify.annotations.Nullable;

/**
 * What a watch must not show: by its own masks, which work as a trace's do, and by those of any
 * trace that runs in the JVM. A mask's pattern also hides the fields that it names, itself or by
 * their getters.
 */
final class WatchMasks {
  private final @Nullable MethodSelector methods;
  private final TextMask[] texts;
  private final Masks remembered = new Masks();

  /** The threads that are inside a masked call. */
  private final ThreadStateTable<ThreadStateTable.Entry> inside = new ThreadStateTable<>();

  /** The latest trace that had masks. They hold even after it has ended. */
  private volatile @Nullable RunningTrace trace;

  private volatile boolean masksAll;

  WatchMasks(WatchOptions options) {
    methods = options.masked;
    texts = options.textMasks.toArray(new TextMask[0]);
  }

  boolean reaches(String className) {
    return methods != null && methods.reaches(className);
  }

  /** Whether one of the watch's own names the method. */
  boolean names(String className, String methodName) {
    return methods != null && methods.matches(className, methodName);
  }

  /** For when a masked call could pass unseen. */
  void maskAll() {
    masksAll = true;
  }

  boolean masksAll() {
    return masksAll;
  }

  /** Takes on the masks of the trace that runs now, if it has any. */
  void follow(@Nullable RunningTrace running) {
    RunningTrace known = trace;
    if (running != null && running != known && running.hasMasks() && !hasLostTrace()) {
      trace = running;
    }
  }

  boolean followsTrace() {
    return trace != null;
  }

  /** Whether the probes have gone that told which threads are inside the trace's masked calls. */
  boolean hasLostTrace() {
    RunningTrace known = trace;
    return known != null && known.hasEnded() && known.masksMethods();
  }

  /** Whether no value of the current thread's call of a method may be shown. */
  boolean hidesCall(Method method) {
    RunningTrace known = trace;
    return masksAll
        || inside.find(Thread.currentThread()) != null
        || (known != null
            && (known.masks(method.className(), method.name()) || known.isInsideMask()));
  }

  boolean hidesField(Field field) {
    RunningTrace known = trace;
    if (methods == null && (known == null || !known.masksMethods())) {
      return false;
    }
    String name = field.name().substring(field.name().lastIndexOf('.') + 1);
    String getter = getterOf(name);
    String owner = field.owner();
    return names(owner, name)
        || names(owner, getter)
        || (known != null && (known.masks(owner, name) || known.masks(owner, getter)));
  }

  static String getterOf(String field) {
    return "get" + Character.toUpperCase(field.charAt(0)) + field.substring(1);
  }

  /** Whether a string, a throwable's message or the inside of another object is hidden. */
  boolean hides(Object value) {
    RunningTrace known = trace;
    return ((methods != null || texts.length > 0)
            && (remembered.hides(value, texts) || remembered.hidesInside(value)))
        || (known != null && known.hides(value));
  }

  /** The same for a string of which so much is shown, which may be more than one search covers. */
  boolean hidesText(String text, int shown) {
    if (texts.length == 0 && trace == null) {
      return hides(text);
    }
    int step = TextMask.SEARCHED_CHARS / 2;
    for (int from = step; from < shown; from += step) {
      if (hides(text.substring(from, Math.min(text.length(), from + TextMask.SEARCHED_CHARS)))) {
        return true;
      }
    }
    return hides(text);
  }

  /**
   * Begins a call of a masked method. It calls only intrinsics.
   *
   * @param watched the same call, if it may be shown
   */
  TraceProbe.Token begin(TraceProbe.@Nullable Token watched) {
    boolean began = false;
    try {
      Thread thread = Thread.currentThread();
      Inside outermost = inside.find(thread) == null ? new Inside(thread) : null;
      MaskedCall call = new MaskedCall(outermost, watched);
      began = outermost == null || inside.add(outermost);
      return call;
    } finally {
      if (!began) {
        masksAll = true;
      }
    }
  }

  private static final class Inside extends ThreadStateTable.Entry {
    Inside(Thread thread) {
      super(thread);
    }
  }

  /** If its exit is missed, the thread stays masked. */
  private final class MaskedCall extends TraceProbe.Token {
    private final @Nullable Inside outermost;
    private TraceProbe.@Nullable Token watched;

    MaskedCall(@Nullable Inside outermost, TraceProbe.@Nullable Token watched) {
      this.outermost = outermost;
      this.watched = watched;
    }

    @Override
    public void onNumber(long bits, char type) {
      if (watched != null) {
        watched.onNumber(bits, type);
      }
    }

    @Override
    public void onObject(@Nullable Object value) {
      remembered.remember(value);
      if (watched != null) {
        watched.onObject(value);
      }
    }

    @Override
    public TraceProbe.Token onCommit() {
      watched = watched == null ? null : watched.onCommit();
      return this;
    }

    @Override
    public void onExit(char type, long bits, @Nullable Object object) {
      try {
        remembered.remember(object);
        if (watched != null) {
          watched.onExit(type, bits, object);
        }
      } finally {
        if (outermost != null) {
          inside.remove(outermost);
        }
      }
    }
  }
}
