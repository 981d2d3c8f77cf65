package dev.borescope.tests.jvmti;

import static dev.borescope.jvmti.Capability.POP_FRAME;

import dev.borescope.jvmti.DirectEvent.VmDeath;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiAgent;

/** An agent that shows what it was given, or fails as its options say. */
public final class Greeting implements JvmtiAgent {
  private static int starts;

  @Override
  public void start(Jvmti jvmti, String options) {
    starts++;
    jvmti.events().subscribe(VmDeath.class, event -> System.out.println("goodbye from " + options));
    switch (options) {
      case "throw" -> throw new IllegalStateException("no good");
      case "late" -> jvmti.addCapabilities(POP_FRAME);
      default ->
          System.out.println(
              "start " + starts + " '" + options + "' " + jvmti.capabilities().contains(POP_FRAME));
    }
  }
}
