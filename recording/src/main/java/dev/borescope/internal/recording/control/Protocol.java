package dev.borescope.internal.recording.control;

/**
 * What the command and the agent say on the control socket: one request and one answer, in the
 * encodings of {@link java.io.DataOutput}.
 *
 * <pre>
 * request   int VERSION, byte kind, long duration in nanoseconds, UTF agent options
 * answer    byte REFUSED, UTF message
 *       or  byte ACCEPTED, then a .bore stream or a thread dump until the agent hangs up
 * </pre>
 *
 * A recording ends after its duration, or when the command's side reaches its end, which is also
 * what the agent sees of a killed command. A JVM keeps the first agent that it loaded, so every
 * version must begin a request with the number, and refuse in this form.
 */
public final class Protocol {
  /** Raise it with any change to the requests or to the stream of a thread dump. */
  public static final int VERSION = 1;

  public static final byte RECORD = 'R';

  /** A thread dump; of one thread, if its id stands in place of the options. */
  public static final byte THREADS = 'T';

  /** Each further byte asks for one poll, which {@link ThreadPollWriter} writes. */
  public static final byte POLL_THREADS = 'L';

  /** Changes a running trace's options. The answer is text in UTF-8. */
  public static final byte CONFIGURE_TRACE = 'C';

  /** Watches calls, by the text of {@code WatchOptions}. The answer is a {@link WatchStream}. */
  public static final byte WATCH = 'W';

  /** The answer is the lines that an attached trace prints, in UTF-8, until that trace ends. */
  public static final byte PRINTED = 'P';

  /**
   * Runs a command of {@code jcmd}. {@code connection.c} answers it and loads no class. The answer
   * is text, and empty if the JVM cannot run the command.
   */
  public static final byte DIAGNOSE = 'D';

  /** A command for that, whose answer is empty if a probe would discard all compiled code. */
  public static final String PROBES_COMMAND = "Borescope.probes";

  /** A recording with a trace waits for this byte, which says that the command has its box. */
  public static final byte HOLDING_BOX = 'B';

  public static final byte ACCEPTED = 'A';
  public static final byte REFUSED = 'N';

  /** The duration of a recording that only the command ends. */
  public static final long UNLIMITED = Long.MAX_VALUE;

  private Protocol() {}

  /**
   * The socket's name in the JVM's own {@code /tmp}, as {@code listener.c} makes it.
   *
   * @param pid as the JVM itself sees it
   * @param pidNamespace the inode of its {@code /proc/PID/ns/pid}
   */
  public static String socketName(long pid, long pidNamespace) {
    return ".borescope_pid" + pid + "_" + pidNamespace;
  }
}
