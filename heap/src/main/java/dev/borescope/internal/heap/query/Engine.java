package dev.borescope.internal.heap.query;

import java.util.concurrent.CompletableFuture;
import org.h2.command.ParserBase;
import org.h2.engine.ConnectionInfo;
import org.h2.engine.SessionLocal;

/**
 * An empty H2 database in memory, for one query. It has no file, so it never spills to one.
 *
 * <p>Its only user has no administrator's rights, which H2 asks of every function and statement
 * that reads or writes a file, loads a class or opens a connection.
 */
public final class Engine {
  private static final String URL =
      "jdbc:h2:mem:;DATABASE_TO_UPPER=FALSE;CASE_INSENSITIVE_IDENTIFIERS=TRUE";

  /** Likely names of fields, which H2 can tell from its keywords by their place. */
  private static final String[] NOT_KEYWORDS = {"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"};

  static {
    // Cells knows a value by its identity, so H2 must not swap it for an equal one.
    System.setProperty("h2.objectCache", "false");
  }

  private final CompletableFuture<SessionLocal> session;

  /** Starts on another thread, since loading H2's classes takes longer than opening an index. */
  public Engine() {
    session =
        CompletableFuture.supplyAsync(
            Engine::connect,
            task -> {
              Thread thread = new Thread(task, "borescope query engine");
              thread.setDaemon(true);
              thread.start();
            });
  }

  SessionLocal session() {
    return session.join();
  }

  private static SessionLocal connect() {
    SessionLocal session =
        org.h2.engine.Engine.createSession(new ConnectionInfo(URL, null, "", ""));
    session.getUser().setAdmin(false);
    session.setNonKeywords(ParserBase.parseNonKeywords(NOT_KEYWORDS));
    return session;
  }
}
