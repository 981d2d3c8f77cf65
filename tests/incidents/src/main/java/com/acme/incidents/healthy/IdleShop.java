package com.acme.incidents.healthy;

import com.acme.incidents.Answer;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;

/** Spring Boot with an open pool and no requests. */
@Answer(causes = {})
@Scenario(browsers = 0)
public class IdleShop {
  public static void main(String[] arguments) throws Exception {
    Program.use(Database.anyCustomer(Database.hikari("shop-pool", 10, Database.embedded())));
    Program.serve(Spring.mvc(IdleShop.class));
  }
}
