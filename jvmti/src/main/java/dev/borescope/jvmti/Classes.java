package dev.borescope.jvmti;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Classes, with their methods and fields. Unlike reflection, asking about a class loads no other
 * and hides nothing. Each method works in the live phase, on any thread, and needs no capability
 * unless it says so.
 */
public interface Classes {
  /** How far a class has come. Arrays and primitives have only their own flag. */
  enum Status {
    VERIFIED,
    PREPARED,
    INITIALIZED,
    ERROR,
    ARRAY,
    PRIMITIVE
  }

  /**
   * What the JVM knows of a class.
   *
   * @param descriptor such as {@code Ljava/util/List;}
   * @param modifiers the flags that {@link java.lang.reflect.Modifier} decodes
   * @param loader null for the boot loader
   */
  record ClassInfo(
      String descriptor,
      Optional<String> genericSignature,
      int modifiers,
      boolean isInterface,
      boolean isArray,
      @Nullable ClassLoader loader) {}

  /** The version of a class file, such as 61.0 for Java 17. */
  record FileVersion(int major, int minor) {}

  /** A constant pool in the format of a class file. */
  interface ConstantPool {
    /** One more than the highest index. */
    int count();

    /** A copy of the entries. */
    byte[] bytes();
  }

  /** Every loaded class, with arrays and hidden classes but without primitives. */
  List<Class<?>> loaded();

  /**
   * The classes that a loader, or for null the boot loader, has defined or found through another.
   */
  List<Class<?>> initiatedBy(@Nullable ClassLoader loader);

  /**
   * Runs an action once for each class of a name, whichever loader defines it: now for those that
   * are prepared, and for the others as {@link DirectEvent.ClassPrepare} comes. If there has been
   * none when the JVM ends or the environment closes, one line on standard error says so.
   *
   * @param name as {@link Class#getName} gives it
   */
  Subscription whenPrepared(String name, Listener<? super DirectEvent.ClassPrepare> action);

  /**
   * The static fields that a prepared class declares, and their {@linkplain JvmField#get values}.
   */
  Map<JvmField, @Nullable Object> staticsOf(Class<?> type);

  ClassInfo info(Class<?> type);

  Set<Status> status(Class<?> type);

  /**
   * The methods, constructors and static initialiser that a class declares. They are in its file's
   * order only with {@link Capability#MAINTAIN_ORIGINAL_METHOD_ORDER}.
   *
   * @throws JvmtiException {@code CLASS_NOT_PREPARED}
   */
  List<JvmMethod> methods(Class<?> type);

  /**
   * The one declared method of a name.
   *
   * @param name followed by the descriptor if it is overloaded, as in {@code add(I)V}
   * @throws JvmtiException {@code NOT_FOUND}, {@code DUPLICATE} or {@code CLASS_NOT_PREPARED}
   */
  JvmMethod method(Class<?> type, String name);

  /**
   * The fields that a class declares, in its file's order.
   *
   * @throws JvmtiException {@code CLASS_NOT_PREPARED}
   */
  List<JvmField> fields(Class<?> type);

  /**
   * The declared field of a name.
   *
   * @throws JvmtiException {@code NOT_FOUND} or {@code CLASS_NOT_PREPARED}
   */
  JvmField field(Class<?> type, String name);

  /**
   * The interfaces that a class names itself.
   *
   * @throws JvmtiException {@code CLASS_NOT_PREPARED}
   */
  List<Class<?>> interfaces(Class<?> type);

  /** Needs {@link Capability#GET_SOURCE_FILE_NAME}. */
  Optional<String> sourceFile(Class<?> type);

  /** Needs {@link Capability#GET_SOURCE_DEBUG_EXTENSION}. */
  Optional<String> sourceDebugExtension(Class<?> type);

  /** Empty for an array or a primitive. */
  Optional<FileVersion> fileVersion(Class<?> type);

  /** Empty for an array or a primitive. Needs {@link Capability#GET_CONSTANT_POOL}. */
  Optional<ConstantPool> constantPool(Class<?> type);

  /**
   * Whether it can be redefined and retransformed: arrays, primitives and hidden classes cannot.
   */
  boolean isModifiable(Class<?> type);

  /**
   * Replaces the code of classes, all or none, in one pause. Their members must stay the same.
   * Calls in progress finish in the old code. Needs {@link Capability#REDEFINE_CLASSES}.
   */
  void redefine(Map<Class<?>, byte[]> classFiles);

  /**
   * Passes classes' original files through {@link DirectEvent.ClassFileLoad} again, and redefines
   * them with the result. Needs {@link Capability#RETRANSFORM_CLASSES}.
   */
  void retransform(Collection<Class<?>> types);
}
