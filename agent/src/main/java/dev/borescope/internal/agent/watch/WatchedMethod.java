package dev.borescope.internal.agent.watch;

import dev.borescope.internal.agent.instrument.MethodName;
import dev.borescope.internal.model.stacks.Method;
import org.objectweb.asm.Type;

/** A method that has a watch's probes, because it is watched or masked or both. Immutable. */
final class WatchedMethod {
  static final char VOID = 'V';

  final int number;
  final Method method;
  final boolean isWatched;
  final boolean isMasked;

  // As in a Field.
  final char[] argumentTypes;
  final char resultType;

  WatchedMethod(int number, MethodName name, boolean isWatched, boolean isMasked) {
    this.number = number;
    method = new Method(name.className(), name.name(), name.descriptor(), "");
    this.isWatched = isWatched;
    this.isMasked = isMasked;
    Type[] arguments = Type.getArgumentTypes(name.descriptor());
    argumentTypes = new char[arguments.length];
    for (int index = 0; index < arguments.length; index++) {
      argumentTypes[index] = Field.typeOf(arguments[index].getDescriptor());
    }
    resultType = Field.typeOf(Type.getReturnType(name.descriptor()).getDescriptor());
  }
}
