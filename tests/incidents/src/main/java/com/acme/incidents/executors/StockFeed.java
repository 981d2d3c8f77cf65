package com.acme.incidents.executors;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** A WebFlux handler backs off with a sleep, on the event loop. */
@Answer(
    causes = Cause.EVENT_LOOP,
    names = {"StockFeed.readWithRetry", "/stock"})
@Scenario(load = @Load(path = "/stock", clients = 6, pauseMillis = 20), browsers = 8)
@RestController
public class StockFeed {
  @GetMapping("/stock")
  Mono<String> stock() {
    return Mono.fromCallable(StockFeed::readWithRetry).map(String::strip);
  }

  private static String readWithRetry() throws InterruptedException {
    for (int attempt = 1; attempt <= 3; attempt++) {
      Thread.sleep(20L * attempt);
    }
    return Catalogue.any().name();
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.webFlux(StockFeed.class));
  }
}
