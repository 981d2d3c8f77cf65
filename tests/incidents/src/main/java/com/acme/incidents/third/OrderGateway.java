package com.acme.incidents.third;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Catalogue.Product;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Calls in flight are in a map by request id. Only a call that fails is taken out again. */
@Answer(causes = Cause.HEAP, names = "OrderGateway.track|OrderGateway.forward")
@Scenario(
    jdk = 25,
    flags = {"-Xmx384m", "-XX:+UseSerialGC"},
    load = @Load(path = "/forward", clients = 6, pauseMillis = 20))
public final class OrderGateway {
  private final Vertx vertx;
  private final Map<String, Call> inFlight = new ConcurrentHashMap<>();

  private record Call(Instant started, ByteBuffer bodyForRetry) {}

  private OrderGateway(Vertx vertx) {
    this.vertx = vertx;
  }

  private void track(String id, String body) {
    inFlight.put(id, new Call(Instant.now(), ByteBuffer.wrap(body.getBytes(UTF_8))));
  }

  private void forward(HttpServerRequest request) {
    String id = UUID.randomUUID().toString();
    String body = order();
    track(id, body);
    vertx
        .executeBlocking(body::hashCode, false)
        .onSuccess(receipt -> request.response().end("accepted " + receipt))
        .onFailure(
            failure -> {
              inFlight.remove(id);
              request.response().setStatusCode(502).end();
            });
  }

  private static String order() {
    JsonArray lines = new JsonArray();
    for (int i = 0; i < 250; i++) {
      Product product = Catalogue.any();
      lines.add(
          JsonObject.of(
              "product",
              product.name(),
              "price",
              product.price(),
              "delivery",
              "to the loading bay at the back, on weekdays only"));
    }
    return lines.encode();
  }

  public static void main(String[] arguments) throws Exception {
    Vertx vertx = Vertx.vertx();
    Program.serve(Servers.vertx(vertx, "/forward", new OrderGateway(vertx)::forward));
  }
}
