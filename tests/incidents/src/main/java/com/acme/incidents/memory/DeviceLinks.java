package com.acme.incidents.memory;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.Timer;
import java.util.TimerTask;

/** Each link has a timer for its keep-alives, which outlives the link. */
@Answer(causes = Cause.THREADS, names = "DeviceLinks.connect")
@Scenario(launched = true)
public final class DeviceLinks {
  private static final class KeepAlive extends TimerTask {
    @Override
    public void run() {
      Catalogue.browse();
    }
  }

  private static void connect() {
    new Timer().schedule(new KeepAlive(), 5000, 5000);
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("gateway", 1, 50, DeviceLinks::connect);
    Program.run();
  }
}
