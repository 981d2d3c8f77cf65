package bookshop;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.h2.jdbcx.JdbcConnectionPool;

/** Books and orders, in memory. */
final class Database {
  static final int BOOKS = 5000;

  /** The one customer with hundreds of orders. The rest have a few at most. */
  static final int LIBRARY = 4711;

  private final JdbcConnectionPool pool =
      JdbcConnectionPool.create(
          "jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1;DB_CLOSE_ON_EXIT=FALSE", "", "");

  Database() throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          CREATE TABLE book(id BIGINT PRIMARY KEY, cents INT);
          INSERT INTO book SELECT x, 500 + MOD(x * 37, 4000) FROM SYSTEM_RANGE(0, %d);
          CREATE TABLE orders(id BIGINT PRIMARY KEY, customer BIGINT);
          CREATE INDEX ON orders(customer);
          INSERT INTO orders SELECT x, CASEWHEN(x > 500, %d, x * 2) FROM SYSTEM_RANGE(1, 1300);
          CREATE TABLE parcel(orderId BIGINT, grams INT);
          INSERT INTO parcel SELECT MOD(x, 1300) + 1, 200 + MOD(x, 900) FROM SYSTEM_RANGE(1, 4000);
          """
              .formatted(BOOKS, LIBRARY));
    }
  }

  long number(String query, long parameter) throws SQLException {
    List<Long> column = column(query, parameter);
    return column.isEmpty() ? 0 : column.get(0);
  }

  List<Long> column(String query, long parameter) throws SQLException {
    try (Connection connection = pool.getConnection();
        PreparedStatement statement = connection.prepareStatement(query)) {
      statement.setLong(1, parameter);
      try (ResultSet rows = statement.executeQuery()) {
        List<Long> column = new ArrayList<>();
        while (rows.next()) {
          column.add(rows.getLong(1));
        }
        return column;
      }
    }
  }
}
