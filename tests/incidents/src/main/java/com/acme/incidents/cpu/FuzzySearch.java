package com.acme.incidents.cpu;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Each search computes the edit distance to every product. */
@Answer(
    causes = Cause.CPU,
    names = {"FuzzySearch.distance", "/search"})
@Scenario(load = @Load(path = "/search/kettel#", clients = 2, pauseMillis = 10))
@RestController
public class FuzzySearch {
  @GetMapping("/search/{words}")
  String search(@PathVariable("words") String words) {
    int[] row = new int[words.length() + 1];
    String best = "";
    int least = Integer.MAX_VALUE;
    for (Catalogue.Product product : Catalogue.all()) {
      int distance = distance(product.name(), words, row);
      if (distance < least) {
        least = distance;
        best = product.name();
      }
    }
    return best;
  }

  private static int distance(String from, String to, int[] row) {
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replace = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(FuzzySearch.class));
  }
}
