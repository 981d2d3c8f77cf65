package com.acme.incidents.database;

import static java.util.Objects.requireNonNull;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** A page of orders fetches each one's customer with a statement of its own. */
@Answer(
    causes = Cause.REPEATED_STATEMENT,
    names = {
      "OrderHistory.customerName|OrderHistory.page",
      "/orders",
      "select name from customers"
    })
@Scenario(load = @Load(path = "/orders/#", clients = 2, pauseMillis = 20))
@RestController
public class OrderHistory {
  private final JdbcTemplate database;

  OrderHistory() throws SQLException {
    database = new JdbcTemplate(Database.hikari("shop-pool", 10, Database.remote()));
  }

  @GetMapping("/orders/{page}")
  List<String> page(@PathVariable("page") int page) {
    List<String> names = new ArrayList<>();
    String sql = "select customer from orders where id >= ? order by id limit 120";
    for (Integer customer : database.queryForList(sql, Integer.class, page % 400 * 120)) {
      names.add(customerName(requireNonNull(customer)));
    }
    return names;
  }

  private String customerName(int id) {
    return requireNonNull(
        database.queryForObject("select name from customers where id = ?", String.class, id));
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(OrderHistory.class));
  }
}
