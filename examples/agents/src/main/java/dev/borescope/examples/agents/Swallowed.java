package dev.borescope.examples.agents;

import dev.borescope.jvmti.DirectEvent.ExceptionCatch;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiAgent;
import dev.borescope.jvmti.Location;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Shows exceptions that a handler catches and then never looks at, once for each handler. Options:
 * the start of the names of the classes to check, such as {@code com.shop.}.
 */
public final class Swallowed implements JvmtiAgent {
  private static final int ALOAD = 25;
  private static final int ALOAD_0 = 42;
  private static final int ASTORE = 58;
  private static final int ASTORE_0 = 75;

  private final Set<Location> checked = ConcurrentHashMap.newKeySet();

  @Override
  public void start(Jvmti jvmti, String prefix) {
    jvmti
        .events()
        .subscribe(
            ExceptionCatch.class,
            event -> {
              Location handler = event.frame().location();
              String owner = handler.method().declaringClass().getName();
              if (owner.startsWith(prefix) && checked.add(handler) && ignoresIt(handler)) {
                System.err.println(handler + " swallows " + event.exception());
              }
            });
  }

  /**
   * A handler first stores the exception. Anything later that looks like a load of its slot counts.
   */
  private static boolean ignoresIt(Location handler) {
    byte[] code = handler.method().bytecode();
    int start = handler.bytecodeIndex();
    int slot = code[start] == ASTORE ? code[start + 1] : code[start] - ASTORE_0;
    for (int at = start + 1; at + 1 < code.length; at++) {
      if (slot < 4 ? code[at] == ALOAD_0 + slot : code[at] == ALOAD && code[at + 1] == slot) {
        return false;
      }
    }
    return true;
  }
}
