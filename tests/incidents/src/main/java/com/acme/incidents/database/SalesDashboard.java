package com.acme.incidents.database;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * A slow statement drains the pool. Most of the waiting is for the pool, on an innocent endpoint.
 */
@Answer(
    causes = Cause.SLOW_STATEMENT,
    names = {"SalesDashboard.sales", "/sales", "sum(total)"})
@Scenario(
    load = {
      @Load(path = "/sales", clients = 6, pauseMillis = 10),
      @Load(path = "/account", clients = 16, pauseMillis = 30)
    })
@RestController
public class SalesDashboard {
  private final DataSource pool;

  SalesDashboard() throws SQLException {
    pool = Database.hikari("shop-pool", 4, Database.remote());
  }

  @GetMapping("/sales")
  int sales() {
    return new JdbcTemplate(pool)
        .queryForList("select sum(total), work(600) from orders where id < 100")
        .size();
  }

  @GetMapping("/account")
  String account() throws SQLException {
    return Database.anyCustomer(pool);
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(SalesDashboard.class));
  }
}
