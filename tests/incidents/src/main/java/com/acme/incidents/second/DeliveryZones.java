package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.Yaml;

/** The zone file is parsed anew for each request, so that edits need no restart. */
@Answer(causes = Cause.CPU, names = "DeliveryZones.currentZones|DeliveryZones.zoneOf")
@Scenario(jdk = 21, load = @Load(path = "/zone", clients = 2, pauseMillis = 10))
public final class DeliveryZones {
  private static final int DISTRICTS = 1500;
  private static final String FILE =
      IntStream.range(0, DISTRICTS)
          .mapToObj(d -> "D" + d + ": {zone: " + d % 9 + ", depot: depot-" + d % 40 + "}\n")
          .collect(Collectors.joining());

  private static Map<String, Map<String, Object>> currentZones() {
    return new Yaml().load(FILE);
  }

  private static String zoneOf(String district) {
    return currentZones().getOrDefault(district, Map.of()).toString();
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Servers.jetty(Map.of("/zone", () -> zoneOf("D" + Program.random(DISTRICTS)))));
  }
}
