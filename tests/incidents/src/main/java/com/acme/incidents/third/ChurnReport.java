package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** A correlated subquery scans all the orders for each of forty customers. */
@Answer(
    causes = Cause.SLOW_STATEMENT,
    names = {"ChurnReport.lastOrders", "/churn", "max(o.id)"})
@Scenario(
    jdk = 25,
    load = {
      @Load(path = "/churn", clients = 1, pauseMillis = 100),
      @Load(path = "/account", clients = 3, pauseMillis = 60)
    })
public final class ChurnReport {
  private static final String LAST_ORDERS =
      """
      select c.name, (select max(o.id) from orders o where o.customer = c.id) as latest
      from customers c where c.id between ? and ?
      """;

  private static List<Map<String, Object>> lastOrders(JdbcTemplate database) {
    int first = Program.random(Database.CUSTOMERS - 40);
    return database.queryForList(LAST_ORDERS, first, first + 39);
  }

  public static void main(String[] arguments) throws Exception {
    DataSource pool = Database.hikari("crm-pool", 10, Database.remote());
    JdbcTemplate database = new JdbcTemplate(pool);
    Program.serve(
        Servers.jetty(
            Map.of(
                "/churn",
                () -> lastOrders(database),
                "/account",
                () -> Database.anyCustomer(pool))));
  }
}
