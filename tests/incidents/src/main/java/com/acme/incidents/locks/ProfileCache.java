package com.acme.incidents.locks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Peers;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Spring;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Tomcat's virtual threads call a peer of ordinary speed from inside a map's {@code compute}. */
@Answer(causes = Cause.PINNED, names = "ProfileCache.fetch|ProfileCache.profile")
@Scenario(
    jdk = 21,
    lastJdk = 23,
    flags = "-Djdk.virtualThreadScheduler.parallelism=2",
    load = @Load(path = "/profiles/#", clients = 24, pauseMillis = 10),
    partnerMillis = 40)
@RestController
public class ProfileCache {
  private final Map<Integer, String> profiles = new ConcurrentHashMap<>(4096);

  @GetMapping("/profiles/{id}")
  String profile(@PathVariable("id") int id) {
    return profiles.compute(id % 2000, (key, stale) -> fetch());
  }

  private static String fetch() {
    try (InputStream in = Peers.partner("/people").toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Spring.mvc(ProfileCache.class, "spring.threads.virtual.enabled=true"));
  }
}
