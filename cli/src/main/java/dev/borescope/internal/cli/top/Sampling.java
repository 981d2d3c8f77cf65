package dev.borescope.internal.cli.top;

import dev.borescope.internal.cli.attach.AgentConnection;
import dev.borescope.internal.cli.attach.Target;
import dev.borescope.internal.cli.launch.AgentLibrary;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.recording.bore.BoreReader;
import dev.borescope.internal.recording.bore.RecentRecords;
import dev.borescope.internal.recording.control.Protocol;
import java.io.IOException;
import java.time.Duration;

/**
 * One subscription to the agent's feed, read on a thread of its own. It is a recording like any
 * other, so it shares recorders with those that run, and ends with its connection.
 */
final class Sampling implements AutoCloseable {
  /** What it has defined is kept until it ends. So many stacks take some 50 MB. */
  private static final int MAX_STACKS = 1_000_000;

  /** For threads and labels, which come far more slowly. */
  private static final long MAX_AGE_NANOS = Duration.ofHours(1).toNanos();

  final Wish wish;
  final RecentRecords records = new RecentRecords();

  private final AgentConnection agent;
  private final Thread reader = new Thread(this::read, "samples");

  /** What to record. */
  record Wish(long intervalMillis, boolean hasEndpoints) {
    String asOptions() {
      // A JVMTI environment would slow virtual threads for the rest of the JVM's life.
      return (hasEndpoints ? "requests" : "cpu=light") + ",interval=" + intervalMillis + "ms";
    }
  }

  /** Returns when the agent has begun. */
  Sampling(Target target, Wish wish) {
    this.wish = wish;
    agent =
        AgentConnection.record(target, AgentLibrary.find(), wish.asOptions(), Protocol.UNLIMITED);

    reader.setDaemon(true);
  }

  void startReading() {
    reader.start();
  }

  /** Whether a new one should take its place, to bound the command's memory. */
  boolean isSpent() {
    return records.stackCount() > MAX_STACKS || agent.elapsedNanos() > MAX_AGE_NANOS;
  }

  boolean hasEnded() {
    return !reader.isAlive();
  }

  /** Waits, at most so long, until the agent has sent the rest and has cleared up. */
  void finish(Duration patience) {
    agent.stop();
    try {
      reader.join(patience.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** The agent clears up, whether or not anybody waits. */
  @Override
  public void close() {
    agent.stop();
  }

  private void read() {
    try (agent) {
      BoreReader.read(agent.input(Protocol.UNLIMITED), "the agent's stream", records);
    } catch (IOException | BadInputException e) {
      records.note("Sampling stopped: " + e.getMessage());
    }
  }
}
