package dev.borescope.trace;

/** One registered component. */
final class Application {
  final String name;
  final String[] templates;

  /** By tracepoint. The agent writes these. */
  final boolean[] on;

  /** The agent's index of the first tracepoint; negative while it has none. */
  volatile int first = -1;

  Application(String name, String[] templates) {
    this.name = name;
    this.templates = templates;
    on = new boolean[templates.length];
  }
}
