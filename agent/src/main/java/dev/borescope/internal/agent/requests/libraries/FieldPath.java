package dev.borescope.internal.agent.requests.libraries;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import dev.borescope.internal.agent.instrument.ClassCache;
import dev.borescope.jvmti.JvmField;
import dev.borescope.jvmti.Jvmti;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a chain of fields, such as {@code response.status}, and runs none of their classes' code. A
 * step may have alternatives, as in {@code method|methodMB}. Each is looked up once for a class,
 * without loading its type, and keeps no class loaded.
 */
public final class FieldPath {
  static final long NO_NUMBER = -1;

  private final Step[] steps;

  /** To be skipped if a field is missing. */
  private final @Nullable Library needer;

  /** Gives {@code offset << 8 | the descriptor's first letter}, or zero for no such field. */
  private static final class Step extends ClassCache<Long> {
    final String names;
    private final Jvmti jvmti;

    Step(String names, Jvmti jvmti) {
      this.names = names;
      this.jvmti = jvmti;
    }

    @Override
    protected Long compute(Class<?> type) {

      for (String name : names.split("\\|", 0)) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
          for (JvmField field : jvmti.classes().fields(owner)) {
            if (field.name().equals(name) && !Modifier.isStatic(field.modifiers())) {
              return RAW.objectFieldOffset(owner, name) << Byte.SIZE | field.descriptor().charAt(0);
            }
          }
        }
      }
      return 0L;
    }
  }

  public FieldPath(String path, Jvmti jvmti, @Nullable Library needer) {
    this.needer = needer;
    String[] names = path.split("\\.", 0);
    steps = new Step[names.length];
    for (int index = 0; index < names.length; index++) {
      steps[index] = new Step(names[index], jvmti);
    }
  }

  /** Null if any step is. */
  public @Nullable Object get(@Nullable Object from) {
    return follow(from, steps.length);
  }

  @Nullable String text(@Nullable Object from) {
    return get(from) instanceof String text ? text : null;
  }

  /** Of an int, a long or a boolean; {@link #NO_NUMBER} if it cannot be reached. */
  public long number(@Nullable Object from) {
    Object owner = follow(from, steps.length - 1);
    if (owner == null) {
      return NO_NUMBER;
    }
    Step last = steps[steps.length - 1];
    long field = last.get(owner.getClass());
    long offset = field >> Byte.SIZE;
    switch ((byte) field) {
      case 'I' -> {
        return RAW.getInt(owner, offset);
      }
      case 'J' -> {
        return RAW.getLong(owner, offset);
      }
      case 'Z' -> {
        return RAW.getBoolean(owner, offset) ? 1 : 0;
      }
      default -> miss(owner, last);
    }
    return NO_NUMBER;
  }

  private @Nullable Object follow(@Nullable Object from, int count) {
    Object object = from;
    for (int index = 0; index < count && object != null; index++) {
      long field = steps[index].get(object.getClass());
      if ((byte) field != 'L' && (byte) field != '[') {
        miss(object, steps[index]);
        return null;
      }
      object = RAW.getReference(object, field >> Byte.SIZE);
    }
    return object;
  }

  private void miss(Object owner, Step step) {
    if (needer != null) {
      needer.skip(owner.getClass().getName() + " lacks the field " + step.names);
    }
  }
}
