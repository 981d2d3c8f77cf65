package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Peers;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Blocking calls of ordinary speed go to the common pool, which is sized for computation. */
@Answer(
    causes = Cause.EXECUTOR,
    names = {"TravelSearch.search|TravelSearch.fare", "commonPool|common pool|ForkJoinPool"})
@Scenario(
    flags = "-Djava.util.concurrent.ForkJoinPool.common.parallelism=2",
    partnerMillis = 15,
    load = @Load(path = "/flights", clients = 16, pauseMillis = 50))
public final class TravelSearch {
  private static final List<String> AIRLINES = List.of("north", "south", "east", "west");

  private static int fare(String airline) {
    try (InputStream answer = Peers.partner("/fares/" + airline).toURL().openStream()) {
      return answer.readAllBytes().length;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int search() {
    List<CompletableFuture<Integer>> fares = new ArrayList<>();
    for (String airline : AIRLINES) {
      fares.add(CompletableFuture.supplyAsync(() -> fare(airline)));
    }
    int cheapest = Integer.MAX_VALUE;
    for (CompletableFuture<Integer> fare : fares) {
      cheapest = Math.min(cheapest, fare.join());
    }
    return cheapest;
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Servers.jetty(Map.of("/flights", TravelSearch::search)));
  }
}
