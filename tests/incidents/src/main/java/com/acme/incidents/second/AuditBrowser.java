package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import io.vertx.core.Vertx;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/** A late page is reached with an offset, so the server sorts the whole table for twenty rows. */
@Answer(
    causes = Cause.SLOW_STATEMENT,
    names = {"AuditBrowser.page", "from orders"})
@Scenario(load = @Load(path = "/audit", clients = 2, pauseMillis = 50))
public final class AuditBrowser {
  private final DataSource pool;

  private AuditBrowser(DataSource pool) {
    this.pool = pool;
  }

  private List<String> page(int number) throws SQLException {
    List<String> notes = new ArrayList<>();
    try (Connection connection = pool.getConnection();
        PreparedStatement query =
            connection.prepareStatement(
                "select note from orders order by upper(note) desc, total limit 20 offset ?")) {
      query.setInt(1, number * 20);
      try (ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          notes.add(rows.getString(1));
        }
      }
    }
    return notes;
  }

  private String render() throws SQLException {
    return Database.anyCustomer(pool) + ": " + page(1000 + Program.random(900));
  }

  public static void main(String[] arguments) throws Exception {
    AuditBrowser browser = new AuditBrowser(Database.dbcp(8, Database.remote()));
    Vertx vertx = Vertx.vertx();
    Program.serve(
        Servers.vertx(
            vertx,
            "/audit",
            request ->
                vertx
                    .executeBlocking(browser::render, false)
                    .onSuccess(page -> request.response().end(page))
                    .onFailure(failure -> request.response().setStatusCode(500).end())));
  }
}
