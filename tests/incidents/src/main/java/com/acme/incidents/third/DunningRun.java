package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/** A scheduled job lists its invoices, and then asks about each one's payments separately. */
@Answer(
    causes = Cause.REPEATED_STATEMENT,
    names = {"DunningRun.paid|DunningRun.remind", "from payments"})
@Scenario(launched = true, flags = "-XX:+UseParallelGC")
public final class DunningRun {
  private final DataSource pool;

  private record Invoice(int id, int total) {}

  private DunningRun(DataSource pool) throws SQLException {
    this.pool = pool;
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          create table payments(invoice int, amount int)
            as select mod(x, 3000), mod(x * 17, 4000) from system_range(1, 6000);
          create index on payments(invoice);
          """);
    }
  }

  private static List<Invoice> due(Connection connection) throws SQLException {
    List<Invoice> invoices = new ArrayList<>();
    try (Statement query = connection.createStatement();
        ResultSet rows = query.executeQuery("select id, total from orders where id < 3000")) {
      while (rows.next()) {
        invoices.add(new Invoice(rows.getInt(1), rows.getInt(2)));
      }
    }
    return invoices;
  }

  private static int paid(Connection connection, Invoice invoice) throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement("select sum(amount) from payments where invoice = ?")) {
      query.setInt(1, invoice.id());
      try (ResultSet row = query.executeQuery()) {
        row.next();
        return row.getInt(1);
      }
    }
  }

  private void remind() throws SQLException {
    try (Connection connection = pool.getConnection()) {
      for (Invoice invoice : due(connection)) {
        int owed = invoice.total() - paid(connection, invoice);
        if (owed > 0) {
          Program.use("Invoice " + invoice.id() + " is short by " + owed);
        }
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    DataSource pool = Database.dbcp(6, Database.remote());
    Threads.loop("dunning", 1, 100, new DunningRun(pool)::remind);
    Threads.loop("accounts", 2, 40, () -> Program.use(Database.anyCustomer(pool)));
    Program.run();
  }
}
