package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import javax.sql.DataSource;

/** Six consumers run one short statement by key for each message, some 400 a second in all. */
@Answer(causes = {})
@Scenario(jdk = 21, flags = "-XX:+UseG1GC")
public final class TillMessages {
  private final BlockingQueue<Message> inbox = new ArrayBlockingQueue<>(1000);
  private final DataSource pool;

  private record Message(int customer, int points) {}

  private TillMessages(DataSource pool) {
    this.pool = pool;
  }

  private void receive() throws InterruptedException {
    for (int i = 0; i < 4; i++) {
      int points = Program.random(4) == 0 ? 1 + Program.random(20) : 0;
      inbox.put(new Message(Program.random(Database.CUSTOMERS), points));
    }
  }

  private void consume() throws InterruptedException, SQLException {
    Message message = inbox.take();
    try (Connection connection = pool.getConnection()) {
      Program.use(
          message.points() == 0 ? balance(connection, message) : credit(connection, message));
    }
  }

  private static int balance(Connection connection, Message message) throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement("select points from customers where id = ?")) {
      query.setInt(1, message.customer());
      try (ResultSet row = query.executeQuery()) {
        row.next();
        return row.getInt(1);
      }
    }
  }

  private static int credit(Connection connection, Message message) throws SQLException {
    try (PreparedStatement update =
        connection.prepareStatement("update customers set points = points + ? where id = ?")) {
      update.setInt(1, message.points());
      update.setInt(2, message.customer());
      return update.executeUpdate();
    }
  }

  public static void main(String[] arguments) throws Exception {
    TillMessages tills = new TillMessages(Database.hikari("till-pool", 8, Database.remote()));
    Threads.loop("till-consumer", 6, 0, tills::consume);
    Threads.every("till-receiver", 10, tills::receive);
    Program.run();
  }
}
