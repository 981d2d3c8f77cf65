package com.acme.incidents.memory;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** To return ten rows, an endpoint builds every row in several currencies, in a small heap. */
@Answer(causes = Cause.ALLOCATION, names = "CatalogueExport.rows")
@Scenario(
    flags = {"-Xmx96m", "-XX:+UseG1GC"},
    load = @Load(path = "/export", clients = 2, pauseMillis = 20))
public final class CatalogueExport {
  private static List<List<Object>> rows() {
    List<List<Object>> rows = new ArrayList<>();
    for (Catalogue.Product product : Catalogue.all()) {
      for (int currency = 1; currency <= 8; currency++) {
        rows.add(
            Arrays.asList(
                product.id(), product.name().toCharArray(), product.price() * 1.1 * currency));
      }
    }
    return rows;
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Servers.jetty(Map.of("/export", () -> rows().subList(0, 10).size())));
  }
}
