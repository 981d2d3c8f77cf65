package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;

/** A huge window slides with one array copy, which has no poll. Each young collection awaits it. */
@Answer(causes = Cause.SAFEPOINT, names = "SensorWindow.slide")
@Scenario(
    jdk = 21,
    flags = {"-Xms1100m", "-Xmx1100m", "-Xmn8m", "-XX:+UseG1GC"})
public final class SensorWindow {
  private final long[] readings = new long[110_000_000];

  private void slide(long newest) {
    System.arraycopy(readings, 0, readings, 1, readings.length - 1);
    readings[0] = newest;
  }

  private static void acknowledge() {
    StringBuilder receipt = new StringBuilder();
    for (int line = 0; line < 600; line++) {
      receipt.append(Catalogue.describe(line)).append('\n');
    }
    Program.use(receipt.toString());
  }

  public static void main(String[] arguments) throws Exception {
    SensorWindow window = new SensorWindow();
    Threads.loop("sampler", 1, 100, () -> window.slide(Program.random(1000)));
    Threads.loop("gateway", 8, 5, SensorWindow::acknowledge);
    Program.run();
  }
}
