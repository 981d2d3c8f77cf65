package dev.borescope.jvmti;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A call in progress. Its methods work in the live phase, and either on its own thread or while
 * that thread is suspended; otherwise they fail with {@code THREAD_NOT_SUSPENDED}. An event's frame
 * is valid until its listeners return, and any other while its method is at that place in the
 * stack; otherwise all but {@link #thread}, {@link #method} and {@link #location} fail with {@code
 * NO_MORE_FRAMES}.
 *
 * <p>Primitive values are boxed, each in its own type. Reading or writing one pauses the JVM
 * briefly. An object that the JDK is still constructing reads as null, unless it is an exception or
 * of {@code java.util}.
 */
public interface Frame {
  /** How a frame's code runs. */
  enum Kind {
    INTERPRETED,
    /** By a JIT compiler, in its own right or inlined. */
    COMPILED,
    NATIVE,
    /**
     * The frame is in the heap, as a virtual thread's may be, or over 2,000 deep, or this is not
     * HotSpot 17, 21 or 25 on x86-64.
     */
    UNKNOWN
  }

  Thread thread();

  JvmMethod method();

  /**
   * Where it was when it was obtained. For an exit or a pop, first ask while the frame is valid.
   */
  Location location();

  /** How it runs now. JVMTI cannot tell, so this walks the stack. Needs no capability. */
  Kind kind();

  /** {@code this}; null in a static method. Needs {@link Capability#ACCESS_LOCAL_VARIABLES}. */
  @Nullable Object receiver();

  /**
   * The current values of the parameters, which need no debug information. Needs {@link
   * Capability#ACCESS_LOCAL_VARIABLES}.
   */
  List<@Nullable Object> arguments();

  /**
   * The {@linkplain JvmMethod#localVariables variables} in scope, by name. Needs {@link
   * Capability#ACCESS_LOCAL_VARIABLES}.
   */
  Map<String, @Nullable Object> locals();

  /**
   * One variable's value. Needs {@link Capability#ACCESS_LOCAL_VARIABLES}.
   *
   * @throws JvmtiException {@code INVALID_SLOT} if none of that name is in scope
   */
  @Nullable Object local(String name);

  /**
   * Changes a variable other than {@code this}. On a virtual thread, some JDKs refuse all but the
   * top frame of a suspended one. Needs {@link Capability#ACCESS_LOCAL_VARIABLES}.
   *
   * @throws JvmtiException {@code TYPE_MISMATCH} if the value is not of the variable's type
   */
  void setLocal(String name, @Nullable Object value);

  /**
   * The value in a slot, which needs no debug information. Slots count from {@code this} or the
   * first parameter, and a {@code long} or {@code double} takes two. The JVM can tell only a
   * reference from a primitive, so the wrong primitive gives a meaningless number. Needs {@link
   * Capability#ACCESS_LOCAL_VARIABLES}.
   *
   * @param type a primitive's, such as {@code int.class}, or any that the object has
   * @throws JvmtiException {@code INVALID_SLOT} or {@code TYPE_MISMATCH} if it holds no such value
   */
  <T> @Nullable T local(int slot, Class<T> type);

  /**
   * Changes a {@linkplain #local(int, Class) slot}. One with an object takes only null, or another
   * of exactly that class.
   */
  <T> void setLocal(int slot, Class<T> type, @Nullable T value);

  /**
   * Asks for a {@link DirectEvent.FramePop} when the call ends. Until then the thread is
   * interpreted. Needs {@link Capability#GENERATE_FRAME_POP_EVENTS}.
   */
  void notifyOnPop();

  /**
   * Makes the method return, releasing its monitors and running no {@code finally} block. Needs
   * {@link Capability#FORCE_EARLY_RETURN}.
   *
   * <p>This works on the frame of a breakpoint, a step or a method entry, and takes effect when the
   * listeners return; other environments then miss that event. It also works on the top frame of a
   * suspended thread, provided that no listener could be about to run there.
   *
   * @param result null for {@code void}
   * @throws JvmtiException {@code TYPE_MISMATCH} if the result is not of the method's type; {@code
   *     OPAQUE_FRAME} for any other frame, or a native one
   */
  void returnEarly(@Nullable Object result);

  /**
   * Discards the call, so that its caller makes it again. What it changed stays changed, parameters
   * included. It works where {@link #returnEarly} does, if the caller is not native. Needs {@link
   * Capability#POP_FRAME}.
   */
  void pop();
}
