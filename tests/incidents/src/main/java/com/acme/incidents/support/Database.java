package com.acme.incidents.support;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;

/**
 * A shop's H2 database. Orders have no index but their key. {@code work(MILLIS)} stands for time
 * that a server spends on its disks.
 */
public final class Database {
  public static final int CUSTOMERS = 1000;
  public static final int ORDERS = 60_000;

  private static final String SCHEMA =
      """
      create alias work for 'java.lang.Thread.sleep(long)';
      create table customers(id int primary key, name varchar(40), points int)
        as select x - 1, 'customer ' || x, 0 from system_range(1, %1$d);
      create table orders(id int primary key, customer int, note varchar(40), total int)
        as select x - 1, mod(x, %1$d), 'Parcel ' || x, mod(x * 31, 9000) from system_range(1, %2$d);
      """
          .formatted(CUSTOMERS, ORDERS);

  private Database() {}

  /** Fills a database in this JVM, and returns its URL. */
  public static String embedded() throws SQLException {
    return fill("jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1;DB_CLOSE_ON_EXIT=FALSE");
  }

  /** Fills the database in the scorer's process, and returns its URL. */
  public static String remote() throws SQLException {
    return fill(requireNonNull(System.getProperty("incident.database"), "set incident.database"));
  }

  public static DataSource hikari(String name, int size, String url) {
    HikariDataSource pool = new HikariDataSource();
    pool.setPoolName(name);
    pool.setMaximumPoolSize(size);
    pool.setJdbcUrl(url);
    return pool;
  }

  public static DataSource dbcp(int size, String url) {
    BasicDataSource pool = new BasicDataSource();
    pool.setMaxTotal(size);
    pool.setUrl(url);
    return pool;
  }

  /** One fast statement, for innocent traffic. */
  public static String anyCustomer(DataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection();
        PreparedStatement query =
            connection.prepareStatement("select name, points from customers where id = ?")) {
      query.setInt(1, Program.random(CUSTOMERS));
      try (ResultSet row = query.executeQuery()) {
        row.next();
        return row.getString(1);
      }
    }
  }

  private static String fill(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(SCHEMA);
    }
    return url;
  }
}
