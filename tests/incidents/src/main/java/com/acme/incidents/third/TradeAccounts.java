package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Database;
import com.acme.incidents.support.Peers;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.RestClient;

/** A sign-up runs a fast statement and calls a fast peer, and then waits for a slow one. */
@Answer(
    causes = Cause.SLOW_PEER,
    names = {"TradeAccounts.checkVatNumber", "/signup", Peers.PARTNER})
@Scenario(partnerMillis = 1100, load = @Load(path = "/signup", clients = 8, pauseMillis = 50))
public final class TradeAccounts {
  private final RestClient http =
      RestClient.builder().requestFactory(new SimpleClientHttpRequestFactory()).build();
  private final DataSource pool;

  private TradeAccounts(DataSource pool) {
    this.pool = pool;
  }

  private @Nullable String findAddress() {
    return http.get().uri(Peers.directory("/addresses")).retrieve().body(String.class);
  }

  private @Nullable String checkVatNumber() {
    return http.get()
        .uri(Peers.partner("/vat/" + Program.random(1_000_000)))
        .retrieve()
        .body(String.class);
  }

  private String signUp() throws SQLException {
    return Database.anyCustomer(pool) + " " + findAddress() + " " + checkVatNumber();
  }

  public static void main(String[] arguments) throws Exception {
    TradeAccounts accounts = new TradeAccounts(Database.dbcp(8, Database.remote()));
    Program.serve(Servers.jdk("/signup", accounts::signUp));
  }
}
