package bookshop;

import java.sql.SQLException;

/** The fault of "slow": a query for each order, on a column with no index. */
final class Orders {
  private final Database database;

  Orders(Database database) {
    this.database = database;
  }

  String history(long customer) throws SQLException {
    StringBuilder page = new StringBuilder();
    for (long order : database.column("SELECT id FROM orders WHERE customer = ?", customer)) {
      page.append("order ").append(order).append(": ").append(weight(order)).append(" g\n");
    }
    return page.toString();
  }

  private long weight(long order) throws SQLException {
    return database.number("SELECT SUM(grams) FROM parcel WHERE orderId = ?", order);
  }
}
