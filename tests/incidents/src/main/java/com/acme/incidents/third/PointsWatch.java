package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;

/** Each subscriber keeps a connection between its polls, so three of them empty a pool of three. */
@Answer(
    causes = Cause.CONNECTION_POOL,
    names = {"PointsWatch.follow", "points-pool"})
@Scenario(
    jdk = 21,
    load = {
      @Load(path = "/follow", clients = 6, pauseMillis = 20),
      @Load(path = "/account", clients = 8, pauseMillis = 30)
    })
public final class PointsWatch {
  private static final int POLLS = 4;

  private static List<Integer> follow(DataSource pool) throws SQLException, InterruptedException {
    List<Integer> balances = new ArrayList<>();
    try (Connection connection = pool.getConnection();
        PreparedStatement query =
            connection.prepareStatement("select points from customers where id = ?")) {
      query.setInt(1, Program.random(Database.CUSTOMERS));
      for (int poll = 0; poll < POLLS; poll++) {
        try (ResultSet row = query.executeQuery()) {
          row.next();
          balances.add(row.getInt(1));
        }
        Thread.sleep(120);
      }
    }
    return balances;
  }

  public static void main(String[] arguments) throws Exception {
    DataSource pool = Database.hikari("points-pool", 3, Database.remote());
    Program.serve(
        Servers.jetty(
            Map.of("/follow", () -> follow(pool), "/account", () -> Database.anyCustomer(pool))));
  }
}
