package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Each change copies a large map, to publish a snapshot. Every copy is promoted, and then dies. */
@Answer(causes = Cause.ALLOCATION, names = "PresenceBoard.mark")
@Scenario(
    jdk = 25,
    flags = {"-Xmx64m", "-Xmn8m", "-XX:+UseSerialGC"})
public final class PresenceBoard {
  private static final int MEMBERS = 150_000;

  private final AtomicReference<Map<Integer, Boolean>> snapshot;

  private PresenceBoard(Map<Integer, Boolean> members) {
    snapshot = new AtomicReference<>(members);
  }

  private Map<Integer, Boolean> current() {
    return Objects.requireNonNull(snapshot.get());
  }

  private void mark(int member, boolean online) {
    Map<Integer, Boolean> next = new HashMap<>(current());
    next.put(member, online);
    snapshot.set(Collections.unmodifiableMap(next));
  }

  public static void main(String[] arguments) throws Exception {
    PresenceBoard board =
        new PresenceBoard(
            IntStream.range(0, MEMBERS).boxed().collect(Collectors.toMap(id -> id, id -> false)));
    Threads.loop(
        "presence", 1, 1, () -> board.mark(Program.random(MEMBERS), Program.random(2) == 0));
    Threads.loop(
        "roster",
        4,
        10,
        () -> {
          Program.use(board.current().getOrDefault(Program.random(MEMBERS), false));
          Catalogue.browse();
        });
    Program.run();
  }
}
