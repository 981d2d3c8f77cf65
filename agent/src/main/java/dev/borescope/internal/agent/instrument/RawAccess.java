package dev.borescope.internal.agent.instrument;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import dev.borescope.internal.jvmti.Environment;
import dev.borescope.jvmti.Jvmti;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * The few operations of {@code jdk.internal.misc.Unsafe} that probes need. The public ways to them
 * run code that may itself have probes, or that the application overrides. {@code javac --release}
 * hides that class, so the subclass that forwards to it is generated. Its package is exported to
 * the agent's loader alone.
 */
public abstract class RawAccess {
  private static final String UNSAFE = "jdk/internal/misc/Unsafe";

  public static final RawAccess RAW = generate();

  private static final long THREAD_ID = RAW.objectFieldOffset(Thread.class, "tid");
  private static final long ARRAY_BASE = constant("ARRAY_OBJECT_BASE_OFFSET");
  private static final long ARRAY_SCALE = constant("ARRAY_OBJECT_INDEX_SCALE");
  private static final long LONG_ARRAY_BASE = constant("ARRAY_LONG_BASE_OFFSET");

  /** Null before JDK 21. */
  private static final @Nullable Class<?> VIRTUAL_THREAD =
      Class.forName(Object.class.getModule(), "java.lang.VirtualThread");

  RawAccess() {}

  public abstract long objectFieldOffset(Class<?> type, String name);

  public abstract long getLong(@Nullable Object object, long offset);

  public abstract int getInt(Object object, long offset);

  public abstract short getShort(Object object, long offset);

  public abstract byte getByte(Object object, long offset);

  public abstract boolean getBoolean(Object object, long offset);

  public abstract @Nullable Object getReference(Object object, long offset);

  public abstract void putReferenceRelease(Object object, long offset, @Nullable Object value);

  public abstract long getAndSetLong(Object object, long offset, long value);

  public abstract long getLongVolatile(@Nullable Object object, long offset);

  public abstract void putByte(@Nullable Object object, long offset, byte value);

  public abstract void putLong(@Nullable Object object, long offset, long value);

  public abstract void putLongRelease(@Nullable Object object, long offset, long value);

  public abstract void storeFence();

  public abstract long getAndAddLong(@Nullable Object object, long offset, long delta);

  public abstract boolean compareAndSetLong(
      @Nullable Object object, long offset, long expected, long value);

  public abstract @Nullable Object getReferenceVolatile(Object object, long offset);

  public abstract boolean compareAndSetReference(
      Object object, long offset, @Nullable Object expected, @Nullable Object value);

  public static long idOf(Thread thread) {
    return RAW.getLong(thread, THREAD_ID);
  }

  public static boolean isVirtual(Thread thread) {
    return thread.getClass() == VIRTUAL_THREAD;
  }

  /** Sets an element, if it is still the expected one. */
  public static <T> boolean replace(
      @Nullable T[] array, int index, @Nullable T expected, @Nullable T value) {
    // The ordinary read also checks the index.
    return array[index] == expected
        && RAW.compareAndSetReference(array, ARRAY_BASE + index * ARRAY_SCALE, expected, value);
  }

  /** Reads an element afresh, and sees all that came before its store. */
  @SuppressWarnings("unchecked") // It comes from the array.
  public static <T> @Nullable T acquire(@Nullable T[] array, int index) {
    return (T)
        RAW.getReferenceVolatile(array, ARRAY_BASE + checked(index, array.length) * ARRAY_SCALE);
  }

  /** The store that goes with {@link #acquire}. */
  public static <T> void release(@Nullable T[] array, int index, @Nullable T value) {
    RAW.putReferenceRelease(array, ARRAY_BASE + checked(index, array.length) * ARRAY_SCALE, value);
  }

  private static int checked(int index, int length) {
    if (index < 0 || index >= length) {
      throw new ArrayIndexOutOfBoundsException(index);
    }
    return index;
  }

  /** Adds to an element atomically. */
  public static void add(long[] array, int index, long delta) {
    getAndAdd(array, index, delta);
  }

  /** Sets an element, if it is still the expected one. */
  public static boolean replace(long[] array, int index, long expected, long value) {
    return array[index] == expected
        && RAW.compareAndSetLong(
            array, LONG_ARRAY_BASE + (long) index * Long.BYTES, expected, value);
  }

  /** Adds to an element atomically, and returns what it was. */
  public static long getAndAdd(long[] array, int index, long delta) {
    return RAW.getAndAddLong(
        array, LONG_ARRAY_BASE + (long) checked(index, array.length) * Long.BYTES, delta);
  }

  /**
   * Has the agent's loader find classes now. At first use, finding one would run the loader's Java
   * code, whose probes would need the class again.
   */
  public static void preload(Class<?>... types) {
    try {
      for (Class<?> type : types) {
        Class.forName(type.getName(), true, RawAccess.class.getClassLoader());
      }
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Reads one of Unsafe's constants, whose types differ between releases. */
  private static long constant(String name) {
    try {
      Class<?> unsafe = Class.forName(UNSAFE.replace('/', '.'));
      return unsafe.getField(name).getLong(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static RawAccess generate() {
    try (Jvmti jvmti = Environment.open("borescope")) {
      Module own = RawAccess.class.getModule();
      jvmti.modules().addExports(Object.class.getModule(), "jdk.internal.misc", own);
      Class<?> subclass = MethodHandles.lookup().defineClass(subclass());
      return (RawAccess) subclass.getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] subclass() {
    String parent = Type.getInternalName(RawAccess.class);
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, parent + "$Generated", null, parent, null);
    MethodVisitor code = writer.visitMethod(Opcodes.ACC_PUBLIC, "<init>", "()V", null, null);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitMethodInsn(Opcodes.INVOKESPECIAL, parent, "<init>", "()V", false);
    // C2 inlines no method until its class has resolved the types in its signature.
    code.visitLdcInsn(Type.getType(Object.class));
    code.visitInsn(Opcodes.POP);
    code.visitInsn(Opcodes.RETURN);
    code.visitMaxs(0, 0);
    for (Method method : RawAccess.class.getDeclaredMethods()) {
      if (Modifier.isAbstract(method.getModifiers())) {
        forward(writer, method.getName(), Type.getMethodDescriptor(method));
      }
    }
    return writer.toByteArray();
  }

  private static void forward(ClassWriter writer, String name, String descriptor) {
    MethodVisitor code = writer.visitMethod(Opcodes.ACC_PUBLIC, name, descriptor, null, null);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, UNSAFE, "getUnsafe", "()L" + UNSAFE + ';', false);
    int slot = 1;
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      code.visitVarInsn(parameter.getOpcode(Opcodes.ILOAD), slot);
      slot += parameter.getSize();
    }
    code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, UNSAFE, name, descriptor, false);
    code.visitInsn(Type.getReturnType(descriptor).getOpcode(Opcodes.IRETURN));
    code.visitMaxs(0, 0);
  }
}
