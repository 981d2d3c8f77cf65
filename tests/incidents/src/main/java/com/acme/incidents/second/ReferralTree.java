package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** A recursive walk of a tree asks the database for the children of each node in turn. */
@Answer(
    causes = Cause.REPEATED_STATEMENT,
    names = {"ReferralTree.descendants", "from referrals"})
@Scenario(
    jdk = 25,
    load = {
      @Load(path = "/referrals/#", clients = 2, pauseMillis = 30),
      @Load(path = "/me", clients = 2, pauseMillis = 50)
    })
@RestController
public class ReferralTree {
  private final DataSource pool;
  private final JdbcClient database;

  ReferralTree() throws SQLException {
    pool = Database.hikari("members", 10, Database.remote());
    database = JdbcClient.create(pool);
    database
        .sql(
            "create table referrals(member int primary key, sponsor int) as select x, (x - 1) / 4 from system_range(1, 340)")
        .update();
    database.sql("create index on referrals(sponsor)").update();
  }

  @GetMapping("/referrals/{member}")
  int network(@PathVariable("member") int member) {
    return descendants(1 + member % 4);
  }

  @GetMapping("/me")
  String me() throws SQLException {
    return Database.anyCustomer(pool);
  }

  private int descendants(int sponsor) {
    int count = 0;
    for (int member :
        database
            .sql("select member from referrals where sponsor = :sponsor")
            .param("sponsor", sponsor)
            .query((row, index) -> row.getInt(1))
            .list()) {
      count += 1 + descendants(member);
    }
    return count;
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(ReferralTree.class, "spring.threads.virtual.enabled=true"));
  }
}
