package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import com.acme.incidents.support.Threads;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Suggestions for a fixed set of prefixes load in the first four seconds, and then only serve. */
@Answer(causes = {})
@Scenario(
    jdk = 25,
    launched = true,
    flags = "-XX:+UseG1GC",
    load = @Load(path = "/suggest", clients = 4, pauseMillis = 25))
public final class TypeAhead {
  private static final int PREFIXES = 3000;
  private static final int PER_PREFIX = 200;

  private final Map<Integer, List<String>> suggestions = new ConcurrentHashMap<>();

  private List<String> forPrefix(int prefix) {
    return suggestions.computeIfAbsent(
        prefix,
        key ->
            IntStream.range(0, PER_PREFIX).mapToObj(i -> Catalogue.describe(key * 7 + i)).toList());
  }

  private void preload() throws InterruptedException {
    for (int prefix = 0; prefix < PREFIXES; prefix++) {
      forPrefix(prefix);
      if (prefix % 40 == 0) {
        Thread.sleep(45);
      }
    }
  }

  private String suggest() {
    return forPrefix(Program.random(PREFIXES)).stream()
        .map(text -> "<li>%s</li>".formatted(text))
        .collect(Collectors.joining("\n"));
  }

  public static void main(String[] arguments) throws Exception {
    TypeAhead service = new TypeAhead();
    int port = Servers.jdk("/suggest", service::suggest);
    new Thread(Threads.checked(service::preload), "preload").start();
    Program.serve(port);
  }
}
