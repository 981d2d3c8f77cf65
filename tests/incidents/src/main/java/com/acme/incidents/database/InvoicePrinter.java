package com.acme.incidents.database;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** An endpoint keeps its connection while it waits for a printer. Every statement is fast. */
@Answer(
    causes = Cause.CONNECTION_POOL,
    names = {"InvoicePrinter.print", "billing-pool"})
@Scenario(
    load = {
      @Load(path = "/invoice", clients = 5, pauseMillis = 10),
      @Load(path = "/account", clients = 16, pauseMillis = 30)
    })
@RestController
public class InvoicePrinter {
  private final DataSource pool;

  InvoicePrinter() throws SQLException {
    pool = Database.hikari("billing-pool", 3, Database.embedded());
  }

  @GetMapping("/invoice")
  int print() throws SQLException, InterruptedException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      int updated =
          statement.executeUpdate(
              "update orders set note = 'printed' where id = " + Program.random(Database.ORDERS));
      Thread.sleep(250);
      return updated;
    }
  }

  @GetMapping("/account")
  String account() throws SQLException {
    return Database.anyCustomer(pool);
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(InvoicePrinter.class));
  }
}
