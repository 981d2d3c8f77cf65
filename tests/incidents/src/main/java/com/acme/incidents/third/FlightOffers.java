package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Search results are kept for paging, and a timer drops each after three seconds. */
@Answer(causes = {})
@Scenario(
    jdk = 21,
    flags = "-XX:+UseParallelGC",
    load = @Load(path = "/offers", clients = 5, pauseMillis = 25))
public final class FlightOffers {
  private static final int LIFE_MILLIS = 3000;

  private final Vertx vertx;

  /** Only the event loop touches it. */
  private final Map<String, List<Offer>> searches = new HashMap<>();

  private record Offer(String flight, Instant departure, int price) {}

  private FlightOffers(Vertx vertx) {
    this.vertx = vertx;
  }

  private void search(HttpServerRequest request) {
    List<Offer> offers = new ArrayList<>();
    Instant now = Instant.now();
    for (int i = 0; i < 600; i++) {
      offers.add(
          new Offer(
              "AC" + Program.random(9000), now.plusSeconds(i * 600L), Catalogue.any().price()));
    }
    String token = UUID.randomUUID().toString();
    searches.put(token, offers);
    vertx.setTimer(LIFE_MILLIS, timer -> searches.remove(token));

    JsonArray page = new JsonArray();
    for (Offer offer : offers.subList(0, 20)) {
      page.add(
          JsonObject.of(
              "flight",
              offer.flight(),
              "at",
              offer.departure().toString(),
              "price",
              offer.price()));
    }
    request.response().end(JsonObject.of("next", token, "offers", page).encode());
  }

  public static void main(String[] arguments) throws Exception {
    Vertx vertx = Vertx.vertx();
    Program.serve(Servers.vertx(vertx, "/offers", new FlightOffers(vertx)::search));
  }
}
