package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Catalogue.Product;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Each worksheet joins a static list of listeners, and closing it does not take it off. */
@Answer(
    causes = Cause.HEAP,
    names = "Worksheet.<init>|Worksheet.open|BudgetSheets.recalculate|Currencies.listen")
@Scenario(
    jdk = 21,
    flags = {"-Xmx512m", "-XX:+UseParallelGC"})
public final class BudgetSheets {
  private interface RateListener {
    void rateChanged(double rate);
  }

  private static final class Currencies {
    private static final List<RateListener> LISTENERS = new CopyOnWriteArrayList<>();

    static void listen(RateListener listener) {
      LISTENERS.add(listener);
    }

    static void publish() {
      double rate = 1 + Program.random(100) / 1000.0;
      LISTENERS.forEach(listener -> listener.rateChanged(rate));
    }
  }

  private static final class Worksheet implements AutoCloseable {
    private final double[][] cells = new double[200][48];
    private volatile double rate = 1;
    private boolean closed;

    static Worksheet open() {
      Worksheet sheet = new Worksheet();
      Currencies.listen(changed -> sheet.rate = changed);
      return sheet;
    }

    String fill(int row) {
      if (closed) {
        throw new IllegalStateException("the sheet is closed");
      }
      Product product = Catalogue.any();
      Arrays.fill(cells[row], product.price() * rate);
      return "%-24s %10.2f %10.2f".formatted(product.name(), cells[row][0], cells[row][0] * 12);
    }

    @Override
    public void close() {
      closed = true;
    }
  }

  private static void recalculate() {
    try (Worksheet sheet = Worksheet.open()) {
      Program.use(IntStream.range(0, 200).mapToObj(sheet::fill).collect(Collectors.joining("\n")));
    }
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("planner", 3, 25, BudgetSheets::recalculate);
    Threads.every("rates", 2000, Currencies::publish);
    Threads.loop("browser", 2, 20, Catalogue::browse);
    Program.run();
  }
}
