package dev.borescope.internal.jvmti;

import static dev.borescope.jvmti.Capability.GET_SYNTHETIC_ATTRIBUTE;

import dev.borescope.jvmti.JvmField;
import java.lang.reflect.Modifier;

final class FieldImpl extends MemberImpl implements JvmField {
  private FieldImpl(Environment environment, Class<?> holder, long id) {
    super(environment, holder, id, Calls.GetFieldName(environment.handle(), holder, id));
  }

  /**
   * An instance field's id is an offset, which has a meaning only in a class that has the field.
   */
  static FieldImpl of(Environment environment, Class<?> type, long id) {
    Class<?> holder = (Class<?>) Calls.GetFieldDeclaringClass(environment.handle(), type, id);
    return new FieldImpl(environment, holder, id);
  }

  @Override
  public int modifiers() {
    // JDK 17 mixes in flags of its own.
    return Calls.GetFieldModifiers(environment.handle(), holder, id) & Modifier.fieldModifiers();
  }

  @Override
  public boolean isSynthetic() {
    return Calls.IsFieldSynthetic(environment.handle(GET_SYNTHETIC_ATTRIBUTE), holder, id);
  }

  @Override
  public String toString() {
    return holder.getName() + "." + name();
  }
}
