package dev.borescope.internal.cli.top;

import dev.borescope.internal.cli.attach.AgentConnection;
import dev.borescope.internal.cli.attach.Target;
import dev.borescope.internal.cli.launch.AgentLibrary;
import dev.borescope.internal.model.threads.ThreadPoll;
import dev.borescope.internal.recording.control.Protocol;
import dev.borescope.internal.recording.control.ThreadPollReader;
import java.io.IOException;

/** Asks the agent for the threads. Between two polls the agent's thread only waits. */
final class Polling implements AutoCloseable {
  private final Target target;
  private final AgentConnection agent;
  private final ThreadPollReader reader;

  Polling(Target target) {
    this.target = target;
    agent = AgentConnection.pollThreads(target, AgentLibrary.find());
    reader = new ThreadPollReader(agent.input(Protocol.UNLIMITED));
  }

  /** Waits for as long as the JVM lives, however long it is paused. */
  ThreadPoll next() {
    try {
      agent.prompt();
      return reader.next();
    } catch (IOException e) {
      throw AgentConnection.explained(target, e);
    }
  }

  @Override
  public void close() {
    agent.close();
  }
}
