package dev.borescope.examples.agents;

import dev.borescope.jvmti.Frame;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiAgent;
import dev.borescope.jvmti.Location;
import java.util.List;

/**
 * Logs the local variables each time a line is reached, and lets the program go on. Options: {@code
 * CLASS:LINE}.
 */
public final class LogLine implements JvmtiAgent {
  @Override
  public void start(Jvmti jvmti, String options) {
    if (!options.matches(".+:\\d+")) {
      throw new IllegalArgumentException("give CLASS:LINE after the jar's name and '='");
    }
    int colon = options.lastIndexOf(':');
    int line = Integer.parseInt(options.substring(colon + 1));
    jvmti
        .classes()
        .whenPrepared(options.substring(0, colon), event -> breakAt(jvmti, event.type(), line));
  }

  private static void breakAt(Jvmti jvmti, Class<?> type, int line) {
    List<Location> places =
        jvmti.classes().methods(type).stream()
            .flatMap(method -> method.locationOfLine(line).stream())
            .toList();
    if (places.isEmpty()) {
      System.err.println(type.getName() + " has no code on line " + line);
    }
    for (Location place : places) {
      jvmti.events().breakpoint(place, hit -> log(hit.frame()));
    }
  }

  private static void log(Frame frame) {
    // With no table of variables, which javac writes only for -g, the arguments can still be read.
    Object values = frame.method().localVariables().isEmpty() ? frame.arguments() : frame.locals();
    System.err.println(frame.location() + " " + values);
  }
}
