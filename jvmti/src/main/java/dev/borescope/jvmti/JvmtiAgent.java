package dev.borescope.jvmti;

/**
 * The class that an agent's jar names under {@code Borescope-Agent} in its manifest. It is public
 * and has a public constructor without parameters.
 */
public interface JvmtiAgent {
  /**
   * Called once, in the live phase, on the main thread before the application's first class loads.
   * The agent goes on through its subscriptions. If this throws, a line is printed, the environment
   * is closed and the application runs without the agent.
   *
   * @param jvmti this agent's own environment, holding the capabilities that its manifest names
   * @param options what followed {@code =} after the jar's name; empty if nothing did
   */
  void start(Jvmti jvmti, String options) throws Exception;
}
