package com.acme.incidents.database;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;

/** An early return does not close its connection. Within seconds the pool is empty for good. */
@Answer(causes = Cause.CONNECTION_POOL, names = "CouponCheck.redeem")
@Scenario(launched = true)
public final class CouponCheck {
  private static boolean redeem(DataSource pool, int coupon) throws SQLException {
    Connection connection = pool.getConnection();
    if (coupon % 2 == 0) {
      return false;
    }
    try (connection;
        Statement statement = connection.createStatement()) {
      return statement.executeUpdate("update customers set points = 10 where id = " + coupon) > 0;
    }
  }

  public static void main(String[] arguments) throws Exception {
    DataSource pool = Database.dbcp(8, Database.embedded());
    AtomicInteger coupons = new AtomicInteger();
    Threads.loop("coupons", 1, 150, () -> redeem(pool, coupons.incrementAndGet()));
    Threads.loop("accounts", 6, 40, () -> Database.anyCustomer(pool));
    Program.run();
  }
}
