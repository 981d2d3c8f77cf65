package dev.borescope.internal.model;

/** The keys and fixed values of the labels that {@code --requests} sets. */
public final class RequestLabels {
  /** A method and a route, such as {@code GET /orders/{id}}. A sample of any kind may have it. */
  public static final String ENDPOINT = "endpoint";

  /** SQL without its literals. */
  public static final String STATEMENT = "statement";

  /** {@code host:port}, or a file's path. */
  public static final String PEER = "peer";

  public static final String POOL = "pool";

  /** {@link #FAILED}, or absent. */
  public static final String OUTCOME = "outcome";

  public static final String FAILED = "error";

  /** What a pool has: {@link #THREADS} or {@link #CONNECTIONS}. */
  public static final String POOLED = "pooled";

  public static final String THREADS = "threads";
  public static final String CONNECTIONS = "connections";

  /** {@link #READ} or {@link #WRITTEN}. */
  public static final String DIRECTION = "direction";

  public static final String READ = "read";
  public static final String WRITTEN = "written";

  /** One of the six that follow. */
  public static final String PART = "part";

  public static final String CPU = "cpu";
  public static final String SQL = "sql";
  public static final String DOWNSTREAM = "downstream";
  public static final String LOCKS = "locks";
  public static final String QUEUEING = "queueing";
  public static final String PAUSES = "pauses";

  private RequestLabels() {}
}
