package com.acme.incidents.database;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Workers with no pool or framework run a fast statement, and then a slow one. */
@Answer(
    causes = Cause.SLOW_STATEMENT,
    names = {"Reconciliation.largestOrder", "max(total)"})
public final class Reconciliation {
  private static void markSeen(Connection connection) throws SQLException {
    try (PreparedStatement update =
        connection.prepareStatement("update customers set points = 0 where id = ?")) {
      update.setInt(1, Program.random(Database.CUSTOMERS));
      update.executeUpdate();
    }
  }

  private static int largestOrder(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery("select max(total), work(350) from orders where id < 50")) {
      row.next();
      return row.getInt(1);
    }
  }

  public static void main(String[] arguments) throws Exception {
    String url = Database.remote();
    for (String region : List.of("north", "south", "west")) {
      Connection connection = DriverManager.getConnection(url);
      Threads.loop(
          region,
          1,
          20,
          () -> {
            markSeen(connection);
            Program.use(largestOrder(connection));
          });
    }
    Program.run();
  }
}
