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
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;

/** Forty clients share one connection of Tomcat's pool, for a statement of ordinary speed. */
@Answer(
    causes = Cause.CONNECTION_POOL,
    names = {"TicketDesk.book", "/book"})
@Scenario(load = @Load(path = "/book", clients = 40, pauseMillis = 10))
public final class TicketDesk {
  private static boolean book(DataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection();
        PreparedStatement query =
            connection.prepareStatement("select name, work(4) from customers where id = ?")) {
      query.setInt(1, Program.random(Database.CUSTOMERS));
      return query.execute();
    }
  }

  public static void main(String[] arguments) throws Exception {
    var pool = new org.apache.tomcat.jdbc.pool.DataSource();
    pool.setUrl(Database.remote());
    pool.setDriverClassName("org.h2.Driver");
    pool.setInitialSize(1);
    pool.setMinIdle(1);
    pool.setMaxIdle(1);
    pool.setMaxActive(1);
    Program.serve(Servers.jetty(Map.of("/book", () -> book(pool))));
  }
}
