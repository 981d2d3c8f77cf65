package com.acme.incidents.peers;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Peers;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import org.jspecify.annotations.Nullable;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** An endpoint calls two peers, and one of them is slow. */
@Answer(
    causes = Cause.SLOW_PEER,
    names = {"ShippingQuote.carrierRate", "/quote", Peers.PARTNER})
@Scenario(load = @Load(path = "/quote", clients = 6, pauseMillis = 20), partnerMillis = 400)
@RestController
public class ShippingQuote {
  private final RestClient http =
      RestClient.builder().requestFactory(new SimpleClientHttpRequestFactory()).build();

  @GetMapping("/quote")
  String quote() {
    return postcode() + carrierRate();
  }

  private @Nullable String postcode() {
    return http.get().uri(Peers.directory("/postcodes")).retrieve().body(String.class);
  }

  private @Nullable String carrierRate() {
    return http.get().uri(Peers.partner("/rates")).retrieve().body(String.class);
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(ShippingQuote.class));
  }
}
