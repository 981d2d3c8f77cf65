package dev.borescope.tests.jvmti;

import dev.borescope.jvmti.Capability;
import dev.borescope.jvmti.DirectEvent.VmDeath;
import dev.borescope.jvmti.DirectEvent.VmInit;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiAgent;
import java.util.List;
import java.util.stream.Stream;

/**
 * The agent that runs groups of {@link Checks}, named in its options, and prints a line for each.
 */
public final class CheckRunner implements JvmtiAgent {
  /** The application, which has nothing to do: the checks' thread keeps the JVM alive. */
  public static final class Application {
    private Application() {}

    public static void main(String[] arguments) {}
  }

  @Override
  public void start(Jvmti jvmti, String options) {
    Capability[] all = jvmti.potentialCapabilities().toArray(Capability[]::new);
    jvmti.relinquishCapabilities(all);
    Thread checks =
        new Thread(() -> Stream.of(options.split(":")).forEach(group -> run(group, all)), "checks");
    jvmti
        .events()
        .subscribe(
            VmInit.class,
            event -> {
              System.out.println("VmInit on " + event.thread().getName());
              checks.start();
            });
    jvmti
        .events()
        .subscribe(VmDeath.class, event -> System.out.println("VmDeath in " + jvmti.vm().phase()));
  }

  private static void run(String groupAndCheck, Capability[] all) {
    String[] parts = groupAndCheck.split("\\.", -1);
    Class<? extends Checks> group;
    try {
      group =
          Class.forName(Checks.class.getPackageName() + "." + parts[0]).asSubclass(Checks.class);
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException(e);
    }
    for (String name : parts.length > 1 ? List.of(parts[1]) : Checks.in(group)) {
      long start = System.nanoTime();
      try (Jvmti jvmti = Checks.open(all)) {
        Checks checks = group.getConstructor().newInstance();
        checks.use(jvmti);
        group.getMethod(name).invoke(checks);
        System.out.println(
            "passed " + name + " in " + (System.nanoTime() - start) / 1_000_000 + " ms");
      } catch (ReflectiveOperationException | RuntimeException e) {
        System.out.println("failed " + name);
        (e.getCause() == null ? e : e.getCause()).printStackTrace(System.out);
      }
    }
  }
}
