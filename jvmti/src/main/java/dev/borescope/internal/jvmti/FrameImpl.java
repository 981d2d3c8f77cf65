package dev.borescope.internal.jvmti;

import static dev.borescope.jvmti.Capability.ACCESS_LOCAL_VARIABLES;
import static dev.borescope.jvmti.Capability.FORCE_EARLY_RETURN;
import static dev.borescope.jvmti.Capability.GENERATE_FRAME_POP_EVENTS;
import static dev.borescope.jvmti.Capability.POP_FRAME;

import dev.borescope.jvmti.Frame;
import dev.borescope.jvmti.Frame.Kind;
import dev.borescope.jvmti.JvmMethod.LocalVariable;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.Location;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A frame, known by its height above the bottom of its stack, which stays the same while the thread
 * calls deeper. An event's frame finds its height only when it is needed.
 */
final class FrameImpl implements Frame {
  private static final int UNKNOWN = -2;

  private static final char POP = 'P';

  private final Environment environment;
  private final Thread thread;
  private final MethodImpl method;
  private final boolean redirectable;
  private int bytecodeIndex;
  private int height;
  private boolean expired;
  private @Nullable Redirect deferred;

  private record Redirect(char kind, @Nullable Object result) {}

  /** For an event the height is {@link #UNKNOWN}, as the index may be. */
  private FrameImpl(
      Thread thread, int height, MethodImpl method, int bytecodeIndex, boolean redirectable) {
    this.environment = method.environment;
    this.thread = thread;
    this.height = height;
    this.method = method;
    this.bytecodeIndex = bytecodeIndex;
    this.redirectable = redirectable;
  }

  static FrameImpl at(Thread thread, int height, MethodImpl method, int bytecodeIndex) {
    return new FrameImpl(thread, height, method, bytecodeIndex, false);
  }

  /** That of an event on the calling thread. A late one's has gone. */
  static FrameImpl ofEvent(EventKind kind, MethodImpl method, int location, boolean isLate) {
    boolean isEntry = kind == EventKind.METHOD_ENTRY;
    boolean hasNoPlace = isEntry || kind == EventKind.METHOD_EXIT || kind == EventKind.FRAME_POP;
    boolean redirectable = isEntry || kind == EventKind.BREAKPOINT || kind == EventKind.SINGLE_STEP;
    FrameImpl frame =
        new FrameImpl(
            Thread.currentThread(), UNKNOWN, method, hasNoPlace ? UNKNOWN : location, redirectable);
    frame.expired = isLate;
    return frame;
  }

  boolean isAt(long methodId, int index) {
    return method.id == methodId && bytecodeIndex == index;
  }

  /** Called when an event's listeners have returned. */
  void finishEvent() {
    expired = true;
    if (deferred != null) {
      send(null, deferred);
    }
  }

  /** Returns null for the calling thread, and a suspended one itself. */
  static @Nullable Thread requireStill(Environment environment, Thread thread) {
    Thread other = StacksImpl.orNullIfCurrent(thread);
    if (other != null
        && (Calls.GetThreadState(environment.handle(), other) & ThreadsImpl.SUSPENDED_BIT) == 0) {
      throw new JvmtiException(
          JvmtiError.THREAD_NOT_SUSPENDED,
          "suspend the thread '" + thread.getName() + "' to use its frames");
    }
    return other;
  }

  private @Nullable Thread target() {
    if (expired) {
      throw gone();
    }
    return requireStill(environment, thread);
  }

  /**
   * Checks that the frame is there, and returns its depth as seen by a native method that the
   * caller calls directly: on the calling thread, one frame less than from here.
   */
  private int depth(@Nullable Thread other) {
    long env = environment.handle();
    int count = Calls.GetFrameCount(env, other);
    if (height == UNKNOWN) {
      height =
          other == null ? count - Calls.hiddenFrames(env) : heightBelowDispatcher(other, count);
    }
    int depth = count - height;
    long[] place = depth < 0 || height < 1 ? null : Calls.GetFrameLocation(env, other, depth);
    if (place == null || place[0] != method.id) {
      throw gone();
    }
    if (bytecodeIndex == UNKNOWN) {
      bytecodeIndex = (int) place[1];
    }
    return other == null ? depth - 1 : depth;
  }

  private int heightBelowDispatcher(Thread other, int count) {
    long[] frames = Calls.GetStackTrace(environment.handle(), other, 0, count);
    for (int depth = frames.length / 2 - 1; depth >= 0; depth--) {
      if (environment.methods().get(frames[2 * depth]).holder == Dispatcher.class) {
        return count - depth - 1;
      }
    }
    throw gone();
  }

  private JvmtiException gone() {
    return new JvmtiException(
        JvmtiError.NO_MORE_FRAMES, "this frame of " + method + " is no longer valid");
  }

  @Override
  public Thread thread() {
    return thread;
  }

  @Override
  public MethodImpl method() {
    return method;
  }

  @Override
  public Location location() {
    if (bytecodeIndex == UNKNOWN) {
      depth(target());
    }
    return new Location(method, bytecodeIndex);
  }

  @Override
  public Kind kind() {
    synchronized (environment.suspension) {
      Thread other = target();
      int depth = depth(other);
      if (method.isNative()) {
        return Kind.NATIVE;
      }
      int compiled = Calls.frameKind(other, depth, method.id);
      return compiled < 0 ? Kind.UNKNOWN : compiled == 0 ? Kind.INTERPRETED : Kind.COMPILED;
    }
  }

  @Override
  public @Nullable Object receiver() {
    long env = environment.handle(ACCESS_LOCAL_VARIABLES);
    Thread other = target();
    int depth = depth(other);
    return Modifier.isStatic(method.modifiers())
        ? null
        : Unfinished.orNull(environment, other, Calls.GetLocalInstance(env, other, depth));
  }

  @Override
  public List<@Nullable Object> arguments() {
    List<@Nullable Object> values = new ArrayList<>();
    int slot = Modifier.isStatic(method.modifiers()) ? 0 : 1;
    for (String type : method.parameterTypes()) {
      values.add(read(slot, Descriptors.kind(type)));
      slot += type.equals("J") || type.equals("D") ? 2 : 1;
    }
    return Collections.unmodifiableList(values);
  }

  @Override
  public Map<String, @Nullable Object> locals() {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (LocalVariable variable : inScope()) {
      values.put(variable.name(), read(variable.slot(), Descriptors.kind(variable.descriptor())));
    }
    return Collections.unmodifiableMap(values);
  }

  @Override
  public @Nullable Object local(String name) {
    LocalVariable variable = variable(name);
    return read(variable.slot(), Descriptors.kind(variable.descriptor()));
  }

  @Override
  @SuppressWarnings("unchecked") // A primitive's class stands for its box.
  public <T> @Nullable T local(int slot, Class<T> type) {
    char kind = kindOf(type);
    Object value = read(slot, kind);
    if (kind == 'L' && value != null && !type.isInstance(value)) {
      throw new JvmtiException(
          JvmtiError.TYPE_MISMATCH, "slot " + slot + " holds a " + value.getClass().getTypeName());
    }
    return (T) value;
  }

  @Override
  public <T> void setLocal(int slot, Class<T> type, @Nullable T value) {
    char kind = kindOf(type);
    requireNotThis(slot);
    if (kind != 'L') {
      Descriptors.check(String.valueOf(kind), method.holder, value);
    }
    synchronized (environment.suspension) {
      // The code is known to suit only the class that is there now.
      Object present = read(slot, kind);
      if (kind == 'L'
          && value != null
          && (present == null || present.getClass() != value.getClass())) {
        throw new JvmtiException(
            JvmtiError.TYPE_MISMATCH,
            "slot " + slot + " takes only null, or an object of the class that it holds");
      }
      write(slot, kind, value);
    }
  }

  private void requireNotThis(int slot) {
    if (slot == 0 && !Modifier.isStatic(method.modifiers())) {
      throw new JvmtiException(JvmtiError.INVALID_SLOT, "'this' cannot be changed");
    }
  }

  private static char kindOf(Class<?> type) {
    if (type == void.class) {
      throw new IllegalArgumentException("no variable is void");
    }
    return Descriptors.kind(type.descriptorString());
  }

  @Override
  public void setLocal(String name, @Nullable Object value) {
    LocalVariable variable = variable(name);
    requireNotThis(variable.slot());
    // The check may load a class, which is not to be done under the lock.
    Descriptors.check(variable.descriptor(), method.holder, value);
    synchronized (environment.suspension) {
      if (!inScope().contains(variable)) {
        throw gone();
      }
      write(variable.slot(), Descriptors.kind(variable.descriptor()), value);
    }
  }

  /** By where the frame is now, which may be past where it was obtained. */
  private List<LocalVariable> inScope() {
    Thread other = target();
    int depth = depth(other);
    int index = (int) Calls.GetFrameLocation(environment.handle(), other, depth)[1];
    List<LocalVariable> visible = new ArrayList<>();
    for (LocalVariable variable : method.localVariables()) {
      if (variable.isVisibleAt(index)) {
        int place = visible.size();
        while (place > 0 && visible.get(place - 1).slot() > variable.slot()) {
          place--;
        }
        visible.add(place, variable);
      }
    }
    return visible;
  }

  private LocalVariable variable(String name) {
    for (LocalVariable variable : inScope()) {
      if (name.equals(variable.name())) {
        return variable;
      }
    }
    String hint =
        method.localVariables().isEmpty()
            ? "; compile its class with javac -g, or give a slot"
            : "";
    throw new JvmtiException(
        JvmtiError.INVALID_SLOT, "no variable '" + name + "' is in scope at " + location() + hint);
  }

  private @Nullable Object read(int slot, char kind) {
    long env = environment.handle(ACCESS_LOCAL_VARIABLES);
    Thread other = target();
    int depth = depth(other);
    return switch (kind) {
      case 'L' ->
          Unfinished.orNull(environment, other, Calls.GetLocalObject(env, other, depth, slot));
      case 'J' -> Calls.GetLocalLong(env, other, depth, slot);
      case 'F' -> Calls.GetLocalFloat(env, other, depth, slot);
      case 'D' -> Calls.GetLocalDouble(env, other, depth, slot);
      default -> Values.box(kind, Calls.GetLocalInt(env, other, depth, slot), null);
    };
  }

  private void write(int slot, char kind, @Nullable Object value) {
    long env = environment.handle(ACCESS_LOCAL_VARIABLES);
    Thread other = target();
    int depth = depth(other);
    long bits = kind == 'L' ? 0 : Values.bits(value);
    switch (kind) {
      case 'L' -> Calls.SetLocalObject(env, other, depth, slot, value);
      case 'J' -> Calls.SetLocalLong(env, other, depth, slot, bits);
      case 'F' -> Calls.SetLocalFloat(env, other, depth, slot, Float.intBitsToFloat((int) bits));
      case 'D' -> Calls.SetLocalDouble(env, other, depth, slot, Double.longBitsToDouble(bits));
      default -> Calls.SetLocalInt(env, other, depth, slot, (int) bits);
    }
  }

  @Override
  public void notifyOnPop() {
    long env = environment.handle(GENERATE_FRAME_POP_EVENTS);
    Thread other = target();
    Calls.NotifyFramePop(env, other, depth(other));
  }

  @Override
  public void returnEarly(@Nullable Object result) {
    environment.handle(FORCE_EARLY_RETURN);
    Descriptors.check(method.resultType(), method.holder, result);
    redirect(new Redirect(Descriptors.kind(method.resultType()), result));
  }

  @Override
  public void pop() {
    long env = environment.handle(POP_FRAME);
    Thread other = target();
    if (Calls.GetFrameLocation(env, other, depth(other) + 1)[1] < 0) {
      throw opaque("its caller is native");
    }
    redirect(new Redirect(POP, null));
  }

  private void redirect(Redirect redirect) {
    if (method.isNative()) {
      throw opaque("it is native");
    }
    if (redirectable && thread == Thread.currentThread() && !expired) {
      deferred = redirect;
      return;
    }
    synchronized (environment.suspension) {
      Thread other = target();
      if (other == null || depth(other) != 0) {
        throw opaque(
            "only a suspended thread's top frame can, or that of a breakpoint, step or method entry");
      }
      // The JVM would apply it to the first frame that runs, and that would be the listener's.
      if (Dispatcher.mayRunListenerOn(other)) {
        throw opaque("a listener may be about to run on its thread; act from the listener instead");
      }
      send(other, redirect);
    }
  }

  private void send(@Nullable Thread other, Redirect redirect) {
    long bits = redirect.kind() == 'L' ? 0 : Values.bits(redirect.result());
    Calls.redirect(environment.handle(), other, redirect.kind(), bits, redirect.result());
  }

  private JvmtiException opaque(String reason) {
    return new JvmtiException(JvmtiError.OPAQUE_FRAME, method + " cannot be left early: " + reason);
  }

  @Override
  public String toString() {
    return bytecodeIndex == UNKNOWN ? method.toString() : location().toString();
  }
}
