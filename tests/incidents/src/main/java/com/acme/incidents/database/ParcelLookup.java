package com.acme.incidents.database;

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
import java.util.Map;
import javax.sql.DataSource;

/** A statement scans a whole table, in a database that runs on the request's own thread. */
@Answer(
    causes = Cause.SLOW_STATEMENT,
    names = {"ParcelLookup.find", "/parcels", "lower(note)"})
@Scenario(
    load = {
      @Load(path = "/parcels", clients = 2, pauseMillis = 20),
      @Load(path = "/account", clients = 2, pauseMillis = 30)
    })
public final class ParcelLookup {
  private static int find(DataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection();
        PreparedStatement query =
            connection.prepareStatement("select count(*) from orders where lower(note) like ?")) {
      query.setString(1, "%" + Program.random(Database.ORDERS) + "%");
      try (ResultSet row = query.executeQuery()) {
        row.next();
        return row.getInt(1);
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    DataSource pool = Database.hikari("shop-pool", 10, Database.embedded());
    Program.serve(
        Servers.jetty(
            Map.of("/parcels", () -> find(pool), "/account", () -> Database.anyCustomer(pool))));
  }
}
