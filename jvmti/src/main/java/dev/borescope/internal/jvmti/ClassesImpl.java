package dev.borescope.internal.jvmti;

import static dev.borescope.jvmti.Capability.GET_CONSTANT_POOL;
import static dev.borescope.jvmti.Capability.GET_SOURCE_DEBUG_EXTENSION;
import static dev.borescope.jvmti.Capability.GET_SOURCE_FILE_NAME;
import static dev.borescope.jvmti.Capability.REDEFINE_CLASSES;
import static dev.borescope.jvmti.Capability.RETRANSFORM_CLASSES;
import static java.util.Objects.requireNonNull;

import dev.borescope.jvmti.Classes;
import dev.borescope.jvmti.Classes.ClassInfo;
import dev.borescope.jvmti.Classes.ConstantPool;
import dev.borescope.jvmti.Classes.FileVersion;
import dev.borescope.jvmti.Classes.Status;
import dev.borescope.jvmti.DirectEvent.ClassPrepare;
import dev.borescope.jvmti.JvmField;
import dev.borescope.jvmti.JvmMember;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.Listener;
import dev.borescope.jvmti.Subscription;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

final class ClassesImpl implements Classes {
  private final Environment environment;

  ClassesImpl(Environment environment) {
    this.environment = environment;
  }

  @Override
  public List<Class<?>> loaded() {
    return Values.list(Calls.GetLoadedClasses(environment.handle()));
  }

  @Override
  public List<Class<?>> initiatedBy(@Nullable ClassLoader loader) {
    return Values.list(Calls.GetClassLoaderClasses(environment.handle(), loader));
  }

  @Override
  public Subscription whenPrepared(String name, Listener<? super ClassPrepare> action) {
    return new ClassWait(environment, requireNonNull(name), requireNonNull(action));
  }

  @Override
  public Map<JvmField, @Nullable Object> staticsOf(Class<?> type) {
    return FieldImpl.values(FieldImpl.staticsOf(environment, requireNonNull(type)), null);
  }

  @Override
  public ClassInfo info(Class<?> type) {
    long env = environment.handle();
    Object[] signatures = Calls.GetClassSignature(env, requireNonNull(type));
    return new ClassInfo(
        (String) signatures[0],
        Optional.ofNullable((String) signatures[1]),
        // The JVM adds ACC_SUPER, which has the bit of this flag.
        Calls.GetClassModifiers(env, type) & ~Modifier.SYNCHRONIZED,
        Calls.IsInterface(env, type),
        Calls.IsArrayClass(env, type),
        (ClassLoader) Calls.GetClassLoader(env, type));
  }

  @Override
  public Set<Status> status(Class<?> type) {
    return Values.flags(
        Status.class, Calls.GetClassStatus(environment.handle(), requireNonNull(type)));
  }

  @Override
  public List<JvmMethod> methods(Class<?> type) {
    long[] ids = Calls.GetClassMethods(environment.handle(), requireNonNull(type));
    JvmMethod[] methods = new JvmMethod[ids.length];
    for (int index = 0; index < ids.length; index++) {
      methods[index] = new MethodImpl(environment, type, ids[index]);
    }
    return Values.list(methods);
  }

  @Override
  public JvmMethod method(Class<?> type, String name) {
    return only(methods(type), type, "method", name);
  }

  @Override
  public List<JvmField> fields(Class<?> type) {
    long[] ids = Calls.GetClassFields(environment.handle(), requireNonNull(type));
    JvmField[] fields = new JvmField[ids.length];
    for (int index = 0; index < ids.length; index++) {
      fields[index] = FieldImpl.of(environment, type, ids[index]);
    }
    return Values.list(fields);
  }

  @Override
  public JvmField field(Class<?> type, String name) {
    return only(fields(type), type, "field", name);
  }

  private static <M extends JvmMember> M only(
      List<M> members, Class<?> type, String noun, String name) {
    List<M> named = new ArrayList<>();
    List<String> choices = new ArrayList<>();
    for (M member : members) {
      if (name.equals(member.name()) || name.equals(member.name() + member.descriptor())) {
        named.add(member);
        choices.add(member.name() + member.descriptor());
      }
    }
    if (named.isEmpty()) {
      throw new JvmtiException(
          JvmtiError.NOT_FOUND, type.getName() + " declares no " + noun + " '" + name + "'");
    } else if (named.size() > 1) {
      throw new JvmtiException(
          JvmtiError.DUPLICATE,
          type.getName() + "." + name + " is overloaded; name one of " + choices);
    }
    return named.get(0);
  }

  @Override
  public List<Class<?>> interfaces(Class<?> type) {
    return Values.list(Calls.GetImplementedInterfaces(environment.handle(), requireNonNull(type)));
  }

  @Override
  public Optional<String> sourceFile(Class<?> type) {
    return Optional.ofNullable(
        Calls.GetSourceFileName(environment.handle(GET_SOURCE_FILE_NAME), requireNonNull(type)));
  }

  @Override
  public Optional<String> sourceDebugExtension(Class<?> type) {
    long env = environment.handle(GET_SOURCE_DEBUG_EXTENSION);
    return Optional.ofNullable(Calls.GetSourceDebugExtension(env, requireNonNull(type)));
  }

  @Override
  public Optional<FileVersion> fileVersion(Class<?> type) {
    long[] numbers = Calls.GetClassVersionNumbers(environment.handle(), requireNonNull(type));
    return numbers == null
        ? Optional.empty()
        : Optional.of(new FileVersion((int) numbers[0], (int) numbers[1]));
  }

  @Override
  public Optional<ConstantPool> constantPool(Class<?> type) {
    Object[] pool =
        Calls.GetConstantPool(environment.handle(GET_CONSTANT_POOL), requireNonNull(type));
    return pool == null
        ? Optional.empty()
        : Optional.of(new Pool((int) ((long[]) pool[0])[0], (byte[]) pool[1]));
  }

  private static final class Pool implements ConstantPool {
    private final int count;
    private final byte[] bytes;

    Pool(int count, byte[] bytes) {
      this.count = count;
      this.bytes = bytes;
    }

    @Override
    public int count() {
      return count;
    }

    @Override
    public byte[] bytes() {
      return bytes.clone();
    }
  }

  @Override
  public boolean isModifiable(Class<?> type) {
    return Calls.IsModifiableClass(environment.handle(), requireNonNull(type));
  }

  @Override
  public void redefine(Map<Class<?>, byte[]> classFiles) {
    List<Object> pairs = new ArrayList<>();
    for (Map.Entry<Class<?>, byte[]> entry : classFiles.entrySet()) {
      Class<?> type = entry.getKey();
      byte[] file = entry.getValue().clone();
      BytecodeCheck check = environment.bootCheck;
      if (check != null && type.getClassLoader() == null && isModifiable(type)) {
        check.checkClass(file);
      }
      pairs.add(requireNonNull(type));
      pairs.add(file);
    }
    Calls.RedefineClasses(environment.handle(REDEFINE_CLASSES), pairs.toArray());
  }

  @Override
  public void retransform(Collection<Class<?>> types) {
    Object[] distinct = Values.array(new HashSet<>(types), Class.class);
    Calls.RetransformClasses(environment.handle(RETRANSFORM_CLASSES), distinct);
  }
}
