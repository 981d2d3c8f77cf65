package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.sql.SQLException;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** A getter loads its row lazily, so Jackson runs a statement for each parcel that it writes. */
@Answer(
    causes = Cause.REPEATED_STATEMENT,
    names = {"Parcel.getRecipient|DriverManifest.manifest", "/manifest", "from customers"})
@Scenario(jdk = 21, load = @Load(path = "/manifest/#", clients = 2, pauseMillis = 60))
@RestController
public class DriverManifest {
  private final JdbcClient database;

  /** A stop on a driver's round. */
  public final class Parcel {
    private final String label;
    private final int customer;

    Parcel(String label, int customer) {
      this.label = label;
      this.customer = customer;
    }

    public String getLabel() {
      return label;
    }

    public String getRecipient() {
      return database
          .sql("select name from customers where id = :id")
          .param("id", customer)
          .query(String.class)
          .single();
    }
  }

  DriverManifest() throws SQLException {
    database = JdbcClient.create(Database.hikari("depot-pool", 10, Database.remote()));
  }

  @GetMapping("/manifest/{round}")
  List<Parcel> manifest(@PathVariable("round") int round) {
    int first = round * 150 % (Database.ORDERS - 150);
    return database
        .sql("select note, customer from orders where id between ? and ?")
        .params(first, first + 149)
        .query((row, number) -> new Parcel(row.getString(1), row.getInt(2)))
        .list();
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(DriverManifest.class));
  }
}
