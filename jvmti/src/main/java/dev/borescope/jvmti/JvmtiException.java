package dev.borescope.jvmti;

import static java.util.Objects.requireNonNull;

/** A call that the JVM refused, or would have refused. The message is one line. */
public final class JvmtiException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final JvmtiError error;

  public JvmtiException(JvmtiError error, String message) {
    super(message);
    this.error = requireNonNull(error);
  }

  /** What went wrong, with its JVMTI {@linkplain JvmtiError#code() code}. */
  public JvmtiError error() {
    return error;
  }
}
