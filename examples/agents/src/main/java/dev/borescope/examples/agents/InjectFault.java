package dev.borescope.examples.agents;

import dev.borescope.jvmti.Frame;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiAgent;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes every n-th call of a method return null, false or zero without running. Options: {@code
 * CLASS.METHOD:N}.
 */
public final class InjectFault implements JvmtiAgent {
  private static final Map<String, Object> ZEROS =
      Map.of(
          "Z", false, "B", (byte) 0, "C", '\0', "S", (short) 0, "I", 0, "J", 0L, "F", 0f, "D", 0d);

  private final AtomicLong calls = new AtomicLong();

  @Override
  public void start(Jvmti jvmti, String options) {
    Matcher parts = Pattern.compile("(.+)\\.(.+):([1-9]\\d*)").matcher(options);
    if (!parts.matches()) {
      throw new IllegalArgumentException("give CLASS.METHOD:N after the jar's name and '='");
    }
    long period = Long.parseLong(parts.group(3));
    jvmti
        .classes()
        .whenPrepared(
            parts.group(1),
            event -> {
              JvmMethod method = jvmti.classes().method(event.type(), parts.group(2));
              jvmti.events().breakpoint(method.start(), hit -> onCall(hit.frame(), period));
            });
  }

  private void onCall(Frame frame, long period) {
    if (calls.incrementAndGet() % period == 0) {
      String descriptor = frame.method().descriptor();
      frame.returnEarly(ZEROS.get(descriptor.substring(descriptor.indexOf(')') + 1)));
    }
  }
}
