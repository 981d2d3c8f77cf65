package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Peers;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.net.URI;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** WebFlux awaits a slow peer without blocking, so the requests are slow while no thread waits. */
@Answer(causes = Cause.SLOW_PEER, names = Peers.PARTNER)
@Scenario(
    jdk = 21,
    partnerMillis = 900,
    load = @Load(path = "/rates", clients = 12, pauseMillis = 30))
@RestController
public class RateBoard {
  private final WebClient client = WebClient.create();

  @GetMapping("/rates")
  Mono<String> rates() {
    return fetch(Peers.directory("/currencies"))
        .flatMap(currency -> fetch(Peers.partner("/rates/" + currency.strip())))
        .map(rate -> Catalogue.any().name() + " at " + rate);
  }

  private Mono<String> fetch(URI service) {
    return client.get().uri(service).retrieve().bodyToMono(String.class);
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.webFlux(RateBoard.class));
  }
}
