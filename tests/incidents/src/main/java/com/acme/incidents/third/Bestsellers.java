package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Catalogue.Product;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Peers;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** Spring's scheduler rebuilds a ranking, renews a lease and pings a peer, each in milliseconds. */
@Answer(causes = {})
@Scenario(
    jdk = 25,
    flags = "-XX:+UseShenandoahGC",
    load = @Load(path = "/bestsellers", clients = 2, pauseMillis = 60))
@RestController
@EnableScheduling
public class Bestsellers {
  private final JdbcTemplate database;
  private final RestClient registry =
      RestClient.builder().requestFactory(new SimpleClientHttpRequestFactory()).build();
  private volatile List<Product> ranking = List.of();

  Bestsellers() throws SQLException {
    database = new JdbcTemplate(Database.hikari("jobs-pool", 2, Database.remote()));
    database.execute("create table leases(name varchar(20) primary key, renewed bigint)");
  }

  @GetMapping("/bestsellers")
  List<Product> top() {
    return ranking.stream().limit(20).toList();
  }

  @Scheduled(fixedRate = 2000)
  void rank() {
    int season = 1 + Program.random(97);
    ranking =
        Catalogue.all().stream()
            .sorted(Comparator.comparingInt(product -> product.price() * season % 1000))
            .toList();
  }

  @Scheduled(fixedDelay = 500)
  void renewLease() {
    database.update(
        "merge into leases key(name) values ('ranking', ?)", System.currentTimeMillis());
  }

  @Scheduled(fixedDelay = 1000)
  void announce() {
    Program.use(registry.get().uri(Peers.directory("/alive")).retrieve().toBodilessEntity());
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(Bestsellers.class, "spring.task.scheduling.pool.size=3"));
  }
}
