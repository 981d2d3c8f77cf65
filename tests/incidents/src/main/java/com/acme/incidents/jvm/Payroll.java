package com.acme.incidents.jvm;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;

/** Evenly spread work wants two cores, and has a quota of a third of one. */
@Answer(causes = Cause.THROTTLING)
@Scenario(cpuPercent = 33)
public final class Payroll {
  public static void main(String[] arguments) throws Exception {
    Threads.loop("payroll", 2, 0, () -> Program.use(Paperwork.process()));
    Program.run();
  }
}
