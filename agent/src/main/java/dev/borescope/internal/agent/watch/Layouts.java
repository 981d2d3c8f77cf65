package dev.borescope.internal.agent.watch;

import dev.borescope.internal.agent.instrument.ClassCache;
import dev.borescope.internal.model.watch.Snapshot;
import dev.borescope.jvmti.Jvmti;
import org.jspecify.annotations.Nullable;

/** The layouts of the classes that a watch has met. For a thread at {@link AgentWork}. */
final class Layouts extends ClassCache<Layout> {
  private static final int SLOTS = 1024;

  private final Jvmti jvmti;

  Layouts(Jvmti jvmti) {
    super(SLOTS);
    this.jvmti = jvmti;
  }

  @Override
  protected Layout compute(Class<?> type) {
    return new Layout(type, jvmti);
  }

  /** Follows the JDK's fields, as in {@code head.node}. Null if any is null or missing. */
  @Nullable Object reference(@Nullable Object from, String path) {
    if (from == null) {
      return null;
    }
    int dot = path.indexOf('.');
    if (dot >= 0) {
      return reference(reference(from, path.substring(0, dot)), path.substring(dot + 1));
    }
    Field field = get(from.getClass()).jdkField(path);
    return field == null || field.type() != Field.REFERENCE ? null : field.reference(from);
  }

  /** The same for a primitive, with {@link Snapshot#NO_SIZE} in place of null. */
  long number(@Nullable Object from, String path) {
    int dot = path.lastIndexOf('.');
    Object owner = dot < 0 ? from : reference(from, path.substring(0, dot));
    Field field = owner == null ? null : get(owner.getClass()).jdkField(path.substring(dot + 1));
    return owner == null || field == null || field.type() == Field.REFERENCE
        ? Snapshot.NO_SIZE
        : field.bits(owner);
  }
}
