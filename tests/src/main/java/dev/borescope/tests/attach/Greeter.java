package dev.borescope.tests.attach;

import dev.borescope.jvmti.Capability;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiAgent;

/** An agent that greets only if it gets a capability that no two agents can hold together. */
public final class Greeter implements JvmtiAgent {
  @Override
  public void start(Jvmti jvmti, String options) {
    jvmti.addCapabilities(Capability.SUSPEND);
    System.out.println("hello " + options);
  }
}
