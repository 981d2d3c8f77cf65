package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.springframework.jdbc.core.JdbcTemplate;

/** A relay keeps its pool's only connection, and polls a table that is nearly always empty. */
@Answer(causes = {})
@Scenario(flags = "-XX:+UseSerialGC")
public final class OutboxRelay {
  private static void relay(Connection connection) throws SQLException {
    try (PreparedStatement oldest =
            connection.prepareStatement("select id from outbox order by id limit 1");
        ResultSet row = oldest.executeQuery()) {
      if (row.next()) {
        try (PreparedStatement sent =
            connection.prepareStatement("delete from outbox where id = ?")) {
          sent.setLong(1, row.getLong(1));
          Program.use(sent.executeUpdate());
        }
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    String url = Database.remote();
    JdbcTemplate shop = new JdbcTemplate(Database.hikari("shop", 4, url));
    shop.execute("create table outbox(id identity primary key, body varchar(80))");
    Connection connection = Database.hikari("outbox", 1, url).getConnection();
    Threads.loop("relay", 1, 40, () -> relay(connection));
    Threads.every(
        "orders",
        300,
        () -> shop.update("insert into outbox(body) values (?)", Catalogue.any().name()));
    Program.run();
  }
}
