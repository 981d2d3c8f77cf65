package dev.borescope.internal.report.findings;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.report.causes.Cause;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that the recordings show, in plain words. The texts hold raw names from the target, and
 * any but the first two may be empty.
 *
 * @param type names the rule that found it, for scripts
 * @param evidence sentences with the figures behind it
 * @param costNanos the time of threads and queued tasks that goes to it, with its victims'; zero
 *     for a leak, and where nothing is known to be lost
 * @param victims phrases for what waits because of it
 * @param line the application's, as {@code Cart.add(Cart.java:7)}
 * @param resource the endpoint, statement, peer, pool, lock or class
 * @param kind the profile that shows it, if any
 * @param method the method to look at there
 * @param label the state or class to look at there
 */
public record Finding(
    String type,
    String text,
    List<String> evidence,
    long costNanos,
    List<String> victims,
    String line,
    String resource,
    String remedy,
    @Nullable Kind kind,
    String method,
    String label) {

  /** A remark on something that the user asked to have measured. */
  Finding(
      String type,
      String text,
      List<String> evidence,
      @Nullable Kind kind,
      String method,
      String label) {
    this(type, text, evidence, 0, List.of(), "", "", "", kind, method, label);
  }

  static Finding of(Cause cause) {
    return new Finding(
        cause.type.id,
        cause.text,
        List.copyOf(cause.evidence),
        cause.costNanos(),
        List.copyOf(cause.victims),
        cause.line(),
        cause.resource(),
        cause.type.remedy,
        cause.kind(),
        cause.kind() == null ? "" : cause.method(),
        cause.label());
  }
}
