package dev.borescope.internal.jvmti;

import static dev.borescope.jvmti.Capability.ACCESS_LOCAL_VARIABLES;

import dev.borescope.jvmti.JvmMethod;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Recognises objects that the JDK has not finished constructing. The JVM, its intrinsics and {@code
 * Unsafe} use their fields without a check, so the API withholds them. Before its constructor
 * starts such an object is known by a field, and after that by the constructor's frame.
 */
final class Unfinished {
  /** A field that is null only before construction, in a class that the JVM itself reads. */
  private record Witness(Class<?> holder, String name, String descriptor) {}

  private static final String CLASS = "Ljava/lang/Class;";
  private static final Witness[] WITNESSES = {
    new Witness(String.class, "value", "[B"),
    new Witness(Class.class, "module", "Ljava/lang/Module;"),
    new Witness(Thread.class, "name", "Ljava/lang/String;"),
    new Witness(ClassLoader.class, "unnamedModule", "Ljava/lang/Module;"),
    new Witness(Method.class, "clazz", CLASS),
    new Witness(Constructor.class, "clazz", CLASS),
    new Witness(Field.class, "clazz", CLASS),
    new Witness(MethodType.class, "form", "Ljava/lang/invoke/MethodTypeForm;"),
    new Witness(MethodHandle.class, "form", "Ljava/lang/invoke/LambdaForm;"),
  };

  /** The JNI id of each witness, or 0 until it is needed. Racing threads store the same value. */
  private static final long[] FIELD_IDS = new long[WITNESSES.length];

  private static final ClassLoader PLATFORM = ClassLoader.getPlatformClassLoader();

  private Unfinished() {}

  /** Loads what this class needs, since an event for that loading would need it too. */
  static void prepare() {
    hasGuardedConstructor(ArrayList.class);
  }

  static boolean isOfJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == PLATFORM;
  }

  /** Whether no constructor has run yet, where that can crash the JVM. */
  static boolean isBlank(@Nullable Object object) {
    for (int index = 0; object != null && index < WITNESSES.length; index++) {
      Witness witness = WITNESSES[index];
      if (witness.holder.isInstance(object)) {
        if (FIELD_IDS[index] == 0) {
          FIELD_IDS[index] = Calls.fieldId(witness.holder, witness.name, witness.descriptor);
        }
        return FIELD_IDS[index] != 0 && Calls.isFieldNull(object, FIELD_IDS[index]);
      }
    }
    return false;
  }

  /** Whether the method's receiver is unfinished for as long as it runs. */
  static boolean isGuardedConstructor(JvmMethod method) {
    return method.name().equals("<init>") && isGuarded(method.declaringClass());
  }

  /**
   * Collections, exceptions, numbers and empty classes are plain Java, where an unset field only
   * throws.
   */
  private static boolean isGuarded(Class<?> type) {
    return isOfJdk(type)
        && !type.isArray()
        && type != Object.class
        && type != Record.class
        && type != Enum.class
        && !Number.class.isAssignableFrom(type)
        && !Throwable.class.isAssignableFrom(type)
        && !type.getPackageName().equals("java.util");
  }

  static boolean hasGuardedConstructor(Class<?> type) {
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      if (isGuarded(level)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns what a thread's frame or event holds, or null if that is unfinished.
   *
   * @param other a suspended thread, or null for the calling one
   */
  static @Nullable Object orNull(
      Environment environment, @Nullable Thread other, @Nullable Object object) {
    if (object == null
        || object instanceof Number
        || object instanceof Boolean
        || object instanceof Character) {
      return object;
    }
    if (object instanceof String) {
      return isBlank(object) ? null : object;
    }
    if (!hasGuardedConstructor(object.getClass())) {
      return object;
    }
    return isBlank(object) || isConstructing(environment, other, object) ? null : object;
  }

  private static boolean isConstructing(
      Environment environment, @Nullable Thread other, Object object) {
    long env = environment.handle();
    // Each of these natives is called from here, so they agree on the calling thread's depths.
    long[] frames = Calls.GetStackTrace(env, other, 0, Calls.GetFrameCount(env, other));
    for (int depth = 0; depth < frames.length / 2; depth++) {
      MethodImpl method = environment.methods().get(frames[2 * depth]);
      if (method.holder.isInstance(object) && isGuardedConstructor(method)) {
        // Without locals, any instance of the class may be the one under construction.
        if (!environment.holds(ACCESS_LOCAL_VARIABLES)
            || Calls.GetLocalInstance(env, other, depth) == object) {
          return true;
        }
      }
    }
    return false;
  }
}
