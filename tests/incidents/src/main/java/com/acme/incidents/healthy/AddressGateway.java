package com.acme.incidents.healthy;

import com.acme.incidents.Answer;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Peers;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** WebFlux calls a fast peer without blocking. */
@Answer(causes = {})
@Scenario(load = @Load(path = "/address", clients = 2, pauseMillis = 80))
@RestController
public class AddressGateway {
  private final WebClient http = WebClient.create();

  @GetMapping("/address")
  Mono<String> address() {
    return http.get().uri(Peers.directory("/postcodes")).retrieve().bodyToMono(String.class);
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.webFlux(AddressGateway.class));
  }
}
