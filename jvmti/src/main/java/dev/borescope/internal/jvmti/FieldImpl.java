package dev.borescope.internal.jvmti;

import static dev.borescope.jvmti.Capability.GET_SYNTHETIC_ATTRIBUTE;

import dev.borescope.jvmti.JvmField;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class FieldImpl extends MemberImpl implements JvmField {
  private final boolean isStatic;

  private FieldImpl(Environment environment, Class<?> holder, long id) {
    super(environment, holder, id, Calls.GetFieldName(environment.handle(), holder, id));
    isStatic = Modifier.isStatic(modifiers());
  }

  /**
   * An instance field's id is an offset, which has a meaning only in a class that has the field.
   */
  static FieldImpl of(Environment environment, Class<?> type, long id) {
    Class<?> holder = (Class<?>) Calls.GetFieldDeclaringClass(environment.handle(), type, id);
    return new FieldImpl(environment, holder, id);
  }

  /** Superclasses' first. */
  static List<FieldImpl> ofInstance(Environment environment, Object object) {
    List<FieldImpl> fields = new ArrayList<>();
    for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
      fields.addAll(0, declared(environment, type, false));
    }
    return fields;
  }

  static List<FieldImpl> staticsOf(Environment environment, Class<?> type) {
    return declared(environment, type, true);
  }

  private static List<FieldImpl> declared(Environment environment, Class<?> type, boolean statics) {
    List<FieldImpl> fields = new ArrayList<>();
    for (long id : Calls.GetClassFields(environment.handle(), type)) {
      FieldImpl field = of(environment, type, id);
      if (field.isStatic == statics) {
        fields.add(field);
      }
    }
    return fields;
  }

  static Map<JvmField, @Nullable Object> values(List<FieldImpl> fields, @Nullable Object object) {
    Map<JvmField, @Nullable Object> values = new LinkedHashMap<>();
    for (FieldImpl field : fields) {
      values.put(field, field.get(object));
    }
    return Collections.unmodifiableMap(values);
  }

  @Override
  public @Nullable Object get(@Nullable Object object) {
    environment.requireOpen();
    if (!isStatic && !holder.isInstance(object)) {
      String given = object == null ? "null" : "a " + object.getClass().getTypeName();
      throw new IllegalArgumentException(given + " has no field " + this);
    }
    Object owner = isStatic ? null : object;
    char kind = Descriptors.kind(descriptor());
    if (kind != 'L') {
      return Values.box(kind, Calls.readPrimitive(holder, owner, id, kind), null);
    }
    Object value = Calls.readReference(holder, owner, id);
    return value != null && value.getClass().getName().equals(ObjectSearch.STACK_CHUNK)
        ? null
        : Unfinished.orNull(environment, null, value);
  }

  /** The owner is null for a static field. */
  boolean refersTo(@Nullable Object owner, Object value) {
    return Descriptors.kind(descriptor()) == 'L' && Calls.readReference(holder, owner, id) == value;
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
