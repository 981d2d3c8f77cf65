package dev.borescope.internal.agent.requests.tracking;

/** The caps on what is kept. A heap under 512 MB gets a part of each, and at least an eighth. */
final class Limits {
  private static final int EIGHTHS =
      (int)
          Long.highestOneBit(
              Math.max(1, Math.min(8, (Runtime.getRuntime().maxMemory() * 9 / 8) >> 26)));

  // Of all endpoints together, so that paths cannot crowd out routes, nor a scanner paths.
  static final int ROUTES = scaled(2048);
  static final int PATHS = scaled(1024);
  static final int PATHS_NOT_FOUND = scaled(256);

  static final int STATEMENTS = scaled(4096);
  static final int PEERS = scaled(1024);
  static final int POOLS = scaled(512);

  /** Of each of those. */
  static final int CHARACTERS = scaled(1 << 21);

  /** Pairs of a name and an endpoint. */
  static final int TOTALS = scaled(1 << 14);

  /** Ended requests whose samples may still be in the ring. */
  static final int ENDED = scaled(1 << 15);

  /** Of one table: queued tasks, open statements, sockets or requests. */
  static final int ATTACHMENTS = scaled(1 << 17);

  private Limits() {}

  private static int scaled(int limit) {
    return limit / 8 * EIGHTHS;
  }
}
