package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import com.zaxxer.hikari.HikariDataSource;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * A transaction opens a second one for its journal entry. Every connection belongs to a worker that
 * wants another, until the pool's timeout frees one.
 */
@Answer(causes = Cause.CONNECTION_POOL, names = "RefundWorkers.journal|RefundWorkers.refund")
@Scenario(jdk = 21)
public final class RefundWorkers {
  private final JdbcTemplate database;
  private final TransactionTemplate transaction;
  private final TransactionTemplate separately;

  private RefundWorkers(DataSource pool) {
    database = new JdbcTemplate(pool);
    database.execute("create table journal(id identity primary key, refunded int)");
    DataSourceTransactionManager manager = new DataSourceTransactionManager(pool);
    transaction = new TransactionTemplate(manager);
    separately = new TransactionTemplate(manager);
    separately.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
  }

  private void refund(int order) {
    try {
      transaction.executeWithoutResult(
          status -> {
            database.update("update orders set total = 0 where id = ?", order);
            journal(order);
          });
    } catch (CannotCreateTransactionException e) {
      // The broker delivers the message again.
      Program.use(order);
    }
  }

  private void journal(int order) {
    separately.executeWithoutResult(
        status -> database.update("insert into journal(refunded) values (?)", order));
  }

  public static void main(String[] arguments) throws Exception {
    HikariDataSource pool = new HikariDataSource();
    pool.setPoolName("refunds");
    pool.setMaximumPoolSize(4);
    pool.setConnectionTimeout(1500);
    pool.setJdbcUrl(Database.remote());
    RefundWorkers workers = new RefundWorkers(pool);
    AtomicInteger orders = new AtomicInteger();
    Threads.loop("refund", 12, 5, () -> workers.refund(orders.incrementAndGet() % Database.ORDERS));
    Threads.loop("browser", 2, 20, Catalogue::browse);
    Program.run();
  }
}
