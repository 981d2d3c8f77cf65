package com.acme.incidents.jvm;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;

/** An import finds out whether a cell is a number by trying to parse it. Most are not. */
@Answer(
    causes = Cause.EXCEPTIONS,
    names = {"ColumnTypes.isNumber", "NumberFormatException"})
@Scenario(launched = true)
public final class ColumnTypes {
  private static boolean isNumber(String cell) {
    try {
      return Long.parseLong(cell) >= 0;
    } catch (NumberFormatException e) {
      return false;
    }
  }

  private static void importSheet() {
    int numbers = 0;
    for (Catalogue.Product product : Catalogue.all()) {
      numbers += isNumber(product.id() % 10 == 0 ? "42" : product.name()) ? 1 : 0;
    }
    Program.use(numbers);
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("import", 1, 5, ColumnTypes::importSheet);
    Program.run();
  }
}
