package dev.borescope.examples.agents;

import dev.borescope.jvmti.DirectEvent.FieldModification;
import dev.borescope.jvmti.JvmField;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiAgent;
import dev.borescope.jvmti.Location;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Prints each distinct call path that writes a field, once. Options: {@code CLASS.FIELD}. */
public final class FieldWriters implements JvmtiAgent {
  private final Set<List<Location>> seen = ConcurrentHashMap.newKeySet();

  @Override
  public void start(Jvmti jvmti, String options) {
    int dot = options.lastIndexOf('.');
    if (dot < 0) {
      throw new IllegalArgumentException("give CLASS.FIELD after the jar's name and '='");
    }
    jvmti
        .classes()
        .whenPrepared(
            options.substring(0, dot),
            event -> {
              JvmField field = jvmti.classes().field(event.type(), options.substring(dot + 1));
              jvmti.events().watchWrites(field, write -> report(jvmti, write));
            });
  }

  private void report(Jvmti jvmti, FieldModification write) {
    List<Location> path = jvmti.stacks().trace(write.frame().thread(), 8);
    if (seen.add(path)) {
      StringBuilder text =
          new StringBuilder(write.field() + " = " + write.newValue() + ", was " + write.oldValue());
      path.forEach(location -> text.append("\n\tat ").append(location));
      System.err.println(text);
    }
  }
}
