package com.acme.incidents.jvm;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;

/** Each write to a global invalidates the switch point that guards a script's compiled code. */
@Answer(causes = Cause.DEOPTIMISATION, names = "ScriptEngine.evaluate|ScriptEngine.setGlobal")
@Scenario(launched = true)
public final class ScriptEngine {
  private static final MutableCallSite GLOBAL =
      new MutableCallSite(MethodHandles.constant(int.class, 0));
  private static final MethodHandle READ_GLOBAL = GLOBAL.dynamicInvoker();

  private static SwitchPoint unchanged = new SwitchPoint();

  private static void setGlobal(int value) {
    SwitchPoint stale = unchanged;
    unchanged = new SwitchPoint();
    GLOBAL.setTarget(
        unchanged.guardWithTest(MethodHandles.constant(int.class, value), READ_GLOBAL));
    SwitchPoint.invalidateAll(new SwitchPoint[] {stale});
  }

  private static int evaluate(String text) throws Throwable {
    int result = 0;
    for (int i = 0; i < text.length(); i++) {
      result = result * (int) READ_GLOBAL.invokeExact() + text.charAt(i);
    }
    return result;
  }

  public static void main(String[] arguments) throws Exception {
    String script = Catalogue.describe(1).repeat(40);
    Threads.loop("scripts", 1, 0, () -> Program.use(evaluate(script)));
    Threads.every("settings", 80, () -> setGlobal(Program.random(100)));
    Program.run();
  }
}
