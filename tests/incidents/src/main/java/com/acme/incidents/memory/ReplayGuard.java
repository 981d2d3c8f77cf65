package com.acme.incidents.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** An endpoint keeps each request's payload for ever. Another method makes more garbage. */
@Answer(causes = Cause.HEAP, names = "ReplayGuard.remember")
@Scenario(
    flags = {"-Xmx512m", "-Xmn24m"},
    load = @Load(path = "/payments", clients = 4, pauseMillis = 25))
@RestController
public class ReplayGuard {
  private final Map<UUID, byte[]> seen = new ConcurrentHashMap<>();

  @GetMapping("/payments")
  int pay() {
    String receipt = receipt();
    remember(receipt);
    return receipt.length();
  }

  private static String receipt() {
    return Catalogue.any().name().repeat(8000);
  }

  private void remember(String receipt) {
    seen.put(UUID.randomUUID(), receipt.substring(0, 40_000).getBytes(UTF_8));
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(ReplayGuard.class));
  }
}
