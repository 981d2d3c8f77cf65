package dev.borescope.internal.jvmti;

import static dev.borescope.jvmti.Capability.ACCESS_LOCAL_VARIABLES;
import static dev.borescope.jvmti.Capability.GET_BYTECODES;
import static dev.borescope.jvmti.Capability.GET_LINE_NUMBERS;
import static dev.borescope.jvmti.Capability.GET_SOURCE_FILE_NAME;
import static dev.borescope.jvmti.Capability.GET_SYNTHETIC_ATTRIBUTE;

import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.JvmMethod.Line;
import dev.borescope.jvmti.JvmMethod.LocalVariable;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.Location;
import java.util.List;
import java.util.Optional;

/** Keeps only what redefinition cannot change, and asks the JVM for the rest each time. */
final class MethodImpl extends MemberImpl implements JvmMethod {
  /** Events in the API's own methods are dropped. */
  final boolean isOwn;

  /** So are those in one that switches virtual threads: a listener could overwrite their state. */
  final boolean switchesThreads;

  /** The first letter of its result's descriptor, or {@code L} for any reference. */
  final char resultKind;

  MethodImpl(Environment environment, Class<?> holder, long id) {
    super(environment, holder, id, Calls.GetMethodName(environment.handle(), holder, id));
    isOwn =
        holder.getClassLoader() == MethodImpl.class.getClassLoader()
            && Environment.isOwn(holder.getName());
    switchesThreads =
        holder.getName().startsWith("java.lang.VirtualThread")
            || holder.getName().startsWith("jdk.internal.vm.Continuation");
    String type = descriptor();
    char last = type.charAt(type.length() - 1);
    resultKind = last == ';' || type.charAt(type.length() - 2) == '[' ? 'L' : last;
  }

  List<String> parameterTypes() {
    List<String> types = Descriptors.split(descriptor());
    return types.subList(0, types.size() - 1);
  }

  String resultType() {
    List<String> types = Descriptors.split(descriptor());
    return types.get(types.size() - 1);
  }

  @Override
  public int modifiers() {
    return Calls.GetMethodModifiers(environment.handle(), holder, id);
  }

  @Override
  public boolean isSynthetic() {
    return Calls.IsMethodSynthetic(environment.handle(GET_SYNTHETIC_ATTRIBUTE), holder, id);
  }

  @Override
  public boolean isNative() {
    return Calls.IsMethodNative(environment.handle(), holder, id);
  }

  @Override
  public boolean isObsolete() {
    return Calls.IsMethodObsolete(environment.handle(), holder, id);
  }

  @Override
  public Optional<String> sourceFile() {
    return Optional.ofNullable(
        Calls.GetSourceFileName(environment.handle(GET_SOURCE_FILE_NAME), holder));
  }

  @Override
  public List<Line> lines() {
    long env = environment.handle(GET_LINE_NUMBERS);
    long[] table = isNative() ? null : Calls.GetLineNumberTable(env, holder, id);
    if (table == null) {
      return List.of();
    }
    Line[] lines = new Line[table.length / 2];
    for (int index = 0; index < lines.length; index++) {
      lines[index] = new Line((int) table[2 * index], (int) table[2 * index + 1]);
    }
    return Values.list(lines);
  }

  @Override
  public Optional<Location> locationOfLine(int number) {
    int first = Integer.MAX_VALUE;
    for (Line line : lines()) {
      if (line.number() == number) {
        first = Math.min(first, line.startIndex());
      }
    }
    return first == Integer.MAX_VALUE ? Optional.empty() : Optional.of(new Location(this, first));
  }

  @Override
  public Location start() {
    long first = Calls.GetMethodLocation(environment.handle(), holder, id)[0];
    if (first < 0) {
      throw new JvmtiException(JvmtiError.ABSENT_INFORMATION, this + " is abstract");
    }
    return new Location(this, (int) first);
  }

  @Override
  public List<LocalVariable> localVariables() {
    long env = environment.handle(ACCESS_LOCAL_VARIABLES);
    Object[] rows = isNative() ? null : Calls.GetLocalVariableTable(env, holder, id);
    if (rows == null) {
      return List.of();
    }
    for (int index = 0; index < rows.length; index++) {
      Object[] row = (Object[]) rows[index];
      Object[] names = (Object[]) row[0];
      long[] place = (long[]) row[1];
      rows[index] =
          new LocalVariable(
              (String) names[0],
              (String) names[1],
              Optional.ofNullable((String) names[2]),
              (int) place[0],
              (int) place[1],
              (int) place[2]);
    }
    return Values.list(rows);
  }

  @Override
  public int parameterSlots() {
    return Calls.GetArgumentsSize(environment.handle(), holder, id);
  }

  @Override
  public int localSlots() {
    return Calls.GetMaxLocals(environment.handle(), holder, id);
  }

  @Override
  public byte[] bytecode() {
    return Calls.GetBytecodes(environment.handle(GET_BYTECODES), holder, id);
  }

  @Override
  public String toString() {
    return holder.getName() + "." + name() + descriptor();
  }
}
