package com.acme.incidents.jvm;

import static java.util.Objects.requireNonNull;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * A class for each tenant fills a small code cache, so the later ones stay interpreted. With {@code
 * -Xbatch} it is full at a known point, however busy the machine is.
 */
@Answer(causes = Cause.CODE_CACHE)
@Scenario(
    flags = {
      "-XX:ReservedCodeCacheSize=5m",
      "-XX:TieredStopAtLevel=1",
      "-Xbatch",
      "-XX:-UseCodeCacheFlushing"
    },
    launched = true)
public final class TenantRules {
  private static List<LongUnaryOperator> generate(int tenants)
      throws IOException, ReflectiveOperationException {
    byte[] template;
    try (InputStream in =
        requireNonNull(TenantRules.class.getResourceAsStream("TenantRule.class"))) {
      template = in.readAllBytes();
    }
    List<LongUnaryOperator> rules = new ArrayList<>();
    for (int i = 0; i < tenants; i++) {
      Class<?> rule = MethodHandles.lookup().defineHiddenClass(template, true).lookupClass();
      rules.add((LongUnaryOperator) rule.getDeclaredConstructor().newInstance());
    }
    return rules;
  }

  /** Generates the rules, and runs them until they are due to be compiled. Returns one more run. */
  static Runnable load(int tenants) throws IOException, ReflectiveOperationException {
    List<LongUnaryOperator> rules = generate(tenants);
    Runnable applyAll = () -> rules.forEach(rule -> Program.use(rule.applyAsLong(7)));
    for (int round = 0; round < 150; round++) {
      applyAll.run();
    }
    return applyAll;
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("rules", 1, 5, load(6000)::run);
    Program.run();
  }
}
