package dev.borescope.examples.agents;

import dev.borescope.jvmti.DirectEvent.VmDeath;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiAgent;
import dev.borescope.jvmti.QueuedEvent.DataDumpRequest;
import java.util.List;

/**
 * Lists the live instances of a class on {@code jcmd PID JVMTI.data_dump} and as the JVM ends.
 * Options: {@code CLASS}.
 */
public final class Instances implements JvmtiAgent {
  private static final int LIMIT = 100;

  @Override
  public void start(Jvmti jvmti, String className) {
    if (className.isEmpty()) {
      throw new IllegalArgumentException("give CLASS after the jar's name and '='");
    }
    jvmti.events().subscribe(DataDumpRequest.class, request -> list(jvmti, className));
    jvmti.events().subscribe(VmDeath.class, death -> list(jvmti, className));
  }

  private static void list(Jvmti jvmti, String className) {
    List<Class<?>> types =
        jvmti.classes().loaded().stream().filter(type -> type.getName().equals(className)).toList();
    if (types.isEmpty()) {
      System.err.println(className + " is not loaded");
    }
    for (Class<?> type : types) {
      List<?> instances = jvmti.heap().instancesOf(type, LIMIT);
      String count = (instances.size() == LIMIT ? "at least " : "") + instances.size();
      System.err.println(count + " live " + className);
      for (Object instance : instances) {
        System.err.println("  " + instance + ", " + jvmti.heap().sizeOf(instance) + " bytes");
      }
    }
  }
}
