package com.acme.incidents.database;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import javax.sql.DataSource;

/** One statement for each line, with the key pasted into its text, so that no two are the same. */
@Answer(
    causes = Cause.REPEATED_STATEMENT,
    names = {"BasketTotal.total", "/basket", "select total from orders"})
@Scenario(
    load = {
      @Load(path = "/basket", clients = 2, pauseMillis = 20),
      @Load(path = "/account", clients = 2, pauseMillis = 50)
    })
public final class BasketTotal {
  private static int total(DataSource pool) throws SQLException {
    int total = 0;
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      for (int line = 0; line < 60; line++) {
        try (ResultSet row =
            statement.executeQuery(
                "select total from orders where id = " + Program.random(Database.ORDERS))) {
          row.next();
          total += row.getInt(1);
        }
      }
    }
    return total;
  }

  public static void main(String[] arguments) throws Exception {
    DataSource pool = Database.dbcp(8, Database.remote());
    Program.serve(
        Servers.jetty(
            Map.of("/basket", () -> total(pool), "/account", () -> Database.anyCustomer(pool))));
  }
}
