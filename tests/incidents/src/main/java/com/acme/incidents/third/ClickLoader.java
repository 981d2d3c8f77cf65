package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import com.acme.incidents.support.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Clicks are buffered, and inserted four times a second as one batch in one transaction. */
@Answer(causes = {})
@Scenario(
    flags = "-XX:+UseParallelGC",
    load = @Load(path = "/beacon", clients = 4, pauseMillis = 40))
public final class ClickLoader {
  private final BlockingQueue<Click> buffer = new ArrayBlockingQueue<>(10_000);
  private final JdbcTemplate database;
  private final TransactionTemplate transactions;

  private record Click(int product, long at) {}

  private ClickLoader(DataSource pool) {
    database = new JdbcTemplate(pool);
    transactions = new TransactionTemplate(new JdbcTransactionManager(pool));
    database.execute("create table clicks(id identity primary key, product int, clicked bigint)");
  }

  private String beacon() throws InterruptedException {
    for (int i = 0; i < 8; i++) {
      buffer.put(new Click(Catalogue.any().id(), System.currentTimeMillis()));
    }
    return "accepted";
  }

  private void flush() {
    List<Click> clicks = new ArrayList<>();
    if (buffer.drainTo(clicks) == 0) {
      return;
    }
    List<Object[]> rows =
        clicks.stream().map(click -> new Object[] {click.product(), click.at()}).toList();
    transactions.executeWithoutResult(
        status -> database.batchUpdate("insert into clicks(product, clicked) values (?, ?)", rows));
  }

  public static void main(String[] arguments) throws Exception {
    ClickLoader loader = new ClickLoader(Database.dbcp(4, Database.remote()));
    Threads.every("click-flush", 250, loader::flush);
    Program.serve(Servers.jdk("/beacon", loader::beacon));
  }
}
