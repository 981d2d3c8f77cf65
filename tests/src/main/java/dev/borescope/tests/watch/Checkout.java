package dev.borescope.tests.watch;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The methods that tests watch. */
public final class Checkout implements Priced {
  public enum Status {
    NEW,
    PAID
  }

  public record Customer(String name, @Nullable String country) {}

  public record Line(String sku, int count) {}

  public record Credentials(String user, String password) {}

  public static final class Order {
    final long id;
    final @Nullable Customer customer;
    final List<Line> lines;
    final BigDecimal total;
    Status status = Status.NEW;

    Order(long id, @Nullable Customer customer, List<Line> lines, String total) {
      this.id = id;
      this.customer = customer;
      this.lines = lines;
      this.total = new BigDecimal(total);
    }
  }

  int pay(Order order, long millis) throws InterruptedException {
    if (order.lines.isEmpty()) {
      throw new IllegalStateException("empty order " + order.id, new ArithmeticException("zero"));
    }
    Thread.sleep(millis);
    order.status = Status.PAID;
    return order.lines.size();
  }

  static @Nullable Object take(String name, @Nullable Object value) {
    return name.isEmpty() ? value : null;
  }

  static double mix(boolean flag, char letter, byte tiny, float part, long big, double real) {
    return flag ? letter + tiny + part : (double) big + real;
  }

  static boolean logIn(String password, int pin) {
    take("inside", pin);
    return password.length() > pin;
  }

  static long step(long number) {
    return number + 1;
  }

  @Override
  public long cents() {
    return 100;
  }
}
