package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A service loads its index, collects once before it takes traffic, and then stays level. */
@Answer(causes = {})
@Scenario(
    launched = true,
    flags = "-XX:+UseParallelGC",
    load = @Load(path = "/postcode", clients = 3, pauseMillis = 40))
public final class PostcodeIndex {
  private static final int POSTCODES = 40_000;

  public static void main(String[] arguments) throws Exception {
    List<int[]> outlines = new ArrayList<>();
    for (int postcode = 0; postcode < POSTCODES; postcode++) {
      int[] outline = new int[300];
      Arrays.fill(outline, postcode);
      outlines.add(outline);
    }
    System.gc();
    Program.serve(
        Servers.jdk("/postcode", () -> Arrays.hashCode(outlines.get(Program.random(POSTCODES)))));
  }
}
