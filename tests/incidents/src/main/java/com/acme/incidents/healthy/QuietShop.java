package com.acme.incidents.healthy;

import com.acme.incidents.Answer;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Spring Boot under light load, with one fast statement a request. It is still warming up. */
@Answer(causes = {})
@Scenario(load = @Load(path = "/account", clients = 3, pauseMillis = 80))
@RestController
public class QuietShop {
  private final DataSource pool;

  QuietShop() throws SQLException {
    pool = Database.hikari("shop-pool", 10, Database.remote());
  }

  @GetMapping("/account")
  String account() throws SQLException {
    return Database.anyCustomer(pool);
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(QuietShop.class));
  }
}
