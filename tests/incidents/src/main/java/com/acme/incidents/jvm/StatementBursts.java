package com.acme.incidents.jvm;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;

/** A service's bursts use up a period's quota, though its average use is below the limit. */
@Answer(causes = Cause.THROTTLING)
@Scenario(cpuPercent = 25, load = @Load(path = "/statements", clients = 1, pauseMillis = 300))
public final class StatementBursts {
  private static long statements() {
    long total = 0;
    for (int page = 0; page < 1200; page++) {
      total += Paperwork.process();
    }
    return total;
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Servers.jdk("/statements", StatementBursts::statements));
  }
}
