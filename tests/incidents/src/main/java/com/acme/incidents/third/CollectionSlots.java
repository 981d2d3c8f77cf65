package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Peers;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/**
 * WebFlux books slots with a fast peer. One date in twelve is mistyped, and is refused politely.
 */
@Answer(causes = {})
@Scenario(
    jdk = 21,
    flags = "-XX:+UseG1GC",
    load = @Load(path = "/slots/#", clients = 3, pauseMillis = 50))
@RestController
public class CollectionSlots {
  private final WebClient calendar = WebClient.create();

  record Booking(boolean accepted, String detail) {}

  @GetMapping("/slots/{id}")
  Mono<Booking> book(@PathVariable("id") int id) {
    String typed = id % 12 == 0 ? "2027-02-30" : "2027-03-" + (10 + id % 20);
    return Mono.fromCallable(() -> LocalDate.parse(typed))
        .flatMap(
            day ->
                calendar
                    .get()
                    .uri(Peers.directory("/days/" + day))
                    .retrieve()
                    .bodyToMono(String.class))
        .map(slot -> new Booking(true, slot.strip()))
        .onErrorReturn(DateTimeParseException.class, new Booking(false, "no such day: " + typed));
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.webFlux(CollectionSlots.class));
  }
}
