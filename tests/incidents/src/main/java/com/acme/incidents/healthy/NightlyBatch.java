package com.acme.incidents.healthy;

import com.acme.incidents.Answer;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;

/** A batch uses a whole core, on work that is evenly spread. */
@Answer(causes = {})
@Scenario(launched = true)
public final class NightlyBatch {
  public static void main(String[] arguments) throws Exception {
    Threads.loop("batch", 1, 0, () -> Program.use(Paperwork.process()));
    Program.run();
  }
}
