package com.acme.incidents.database;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.ExecutorService;
import javax.sql.DataSource;

/** A job on an executor, with no HTTP request around it, updates its rows one at a time. */
@Answer(
    causes = Cause.REPEATED_STATEMENT,
    names = {"LoyaltyJob.award", "update customers set points"})
@Scenario(launched = true)
public final class LoyaltyJob {
  private static int award(DataSource pool) throws SQLException {
    int updated = 0;
    try (Connection connection = pool.getConnection();
        PreparedStatement update =
            connection.prepareStatement("update customers set points = points + 1 where id = ?")) {
      for (int id = 0; id < Database.CUSTOMERS; id++) {
        update.setInt(1, id);
        updated += update.executeUpdate();
      }
    }
    return updated;
  }

  public static void main(String[] arguments) throws Exception {
    DataSource pool = Database.hikari("jobs-pool", 4, Database.remote());
    ExecutorService jobs = Threads.pool("jobs", 2);
    Threads.loop("trigger", 1, 50, () -> jobs.submit(() -> award(pool)).get());
    Program.run();
  }
}
