package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Every visitor gets a session, and a sweep each second ends those that have been idle for two. */
@Answer(causes = {})
@Scenario(
    flags = "-XX:+UseSerialGC",
    load = @Load(path = "/visit/#", clients = 5, pauseMillis = 30))
@RestController
@EnableScheduling
public class ShopperSessions {
  private static final Duration IDLE = Duration.ofSeconds(2);

  private final Map<Integer, Session> sessions = new ConcurrentHashMap<>();

  private static final class Session {
    final List<String> recommended = new ArrayList<>();
    final ByteBuffer viewState = ByteBuffer.allocate(64 << 10);
    volatile Instant lastSeen = Instant.now();

    Session() {
      for (int i = 0; i < 150; i++) {
        recommended.add(Catalogue.describe(Program.random(Catalogue.SIZE)));
      }
    }
  }

  @GetMapping("/visit/{id}")
  List<String> visit(@PathVariable("id") int visitor) {
    Session session = sessions.computeIfAbsent(visitor, id -> new Session());
    session.lastSeen = Instant.now();
    session.viewState.putInt(0, visitor);
    return session.recommended.subList(0, 20);
  }

  @Scheduled(fixedRate = 1000)
  void sweep() {
    Instant oldest = Instant.now().minus(IDLE);
    sessions.values().removeIf(session -> session.lastSeen.isBefore(oldest));
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(ShopperSessions.class));
  }
}
