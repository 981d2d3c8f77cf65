package dev.borescope.internal.report.watch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.model.watch.Snapshot;
import dev.borescope.internal.model.watch.Snapshot.Chars;
import dev.borescope.internal.model.watch.Snapshot.Extent;
import dev.borescope.internal.model.watch.Snapshot.Instance;
import dev.borescope.internal.model.watch.Snapshot.Primitive;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Words the JDK's common values from their fields, since the target calls no {@code toString}. */
final class JdkValues {
  private JdkValues() {}

  /** Null for any other object, and for one of which a part is masked or cut. */
  static @Nullable String textOf(Instance value) {
    try {
      return value.extent() == Extent.WHOLE ? worded(value) : null;
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException incomplete) {
      return null;
    }
  }

  private static @Nullable String worded(Instance value) {
    return switch (value.type()) {
      case "java.math.BigInteger" -> whole(value).toString();
      case "java.math.BigDecimal" -> decimal(value);
      case "java.util.UUID" ->
          new UUID(number(value, "mostSigBits"), number(value, "leastSigBits")).toString();
      case "java.time.Instant" ->
          Instant.ofEpochSecond(number(value, "seconds"), number(value, "nanos")).toString();
      case "java.time.Duration" ->
          Duration.ofSeconds(number(value, "seconds"), number(value, "nanos")).toString();
      case "java.time.LocalDate" ->
          LocalDate.of(small(value, "year"), small(value, "month"), small(value, "day")).toString();
      case "java.time.LocalTime" ->
          LocalTime.of(
                  small(value, "hour"),
                  small(value, "minute"),
                  small(value, "second"),
                  small(value, "nano"))
              .toString();
      case "java.time.LocalDateTime" -> text(value, "date") + 'T' + text(value, "time");
      case "java.time.OffsetDateTime" -> text(value, "dateTime") + text(value, "offset");
      case "java.time.ZonedDateTime" ->
          text(value, "dateTime")
              + text(value, "offset")
              + (text(value, "zone").equals(text(value, "offset"))
                  ? ""
                  : '[' + text(value, "zone") + ']');
      case "java.time.ZoneOffset", "java.time.ZoneRegion" -> text(value, "id");
      case "java.util.Date", "java.sql.Date", "java.sql.Time" ->
          Instant.ofEpochMilli(number(value, "fastTime")).toString();
      case "java.sql.Timestamp" ->
          Instant.ofEpochMilli(number(value, "fastTime"))
              .plusNanos(number(value, "nanos"))
              .toString();
      case "java.util.Currency" -> text(value, "currencyCode");
      case "java.util.Locale" -> text(value, "baseLocale");
      case "sun.util.locale.BaseLocale" ->
          text(value, "language")
              + (text(value, "region").isEmpty() ? "" : '_' + text(value, "region"));
      case "java.net.URI" -> text(value, "string");
      case "java.io.File" -> text(value, "path");
      case "sun.nio.fs.UnixPath" -> new String(text(value, "path").getBytes(ISO_8859_1), UTF_8);
      case "java.util.concurrent.atomic.AtomicBoolean" ->
          Boolean.toString(number(value, "value") != 0);
      case "java.util.concurrent.atomic.AtomicInteger", "java.util.concurrent.atomic.AtomicLong" ->
          Long.toString(number(value, "value"));
      case "java.util.concurrent.CompletableFuture" ->
          value.fields().get("result") == Snapshot.Plain.NULL
              ? "CompletableFuture (not done)"
              : null;
      default -> null;
    };
  }

  /** A huge scale would be millions of zeros in plain form. */
  private static String decimal(Instance value) {
    long compact = number(value, "intCompact");
    int scale = small(value, "scale");
    BigDecimal decimal =
        new BigDecimal(
            compact != Long.MIN_VALUE
                ? BigInteger.valueOf(compact)
                : whole(instance(value, "intVal")),
            scale);
    return scale >= 0 && scale < 30 ? decimal.toPlainString() : decimal.toString();
  }

  private static BigInteger whole(Instance value) {
    BigInteger size = BigInteger.ZERO;
    for (Snapshot word : instance(value, "mag").items()) {
      size = size.shiftLeft(Integer.SIZE).or(BigInteger.valueOf(bitsOf(word) & 0xFFFF_FFFFL));
    }
    return size.multiply(BigInteger.valueOf(number(value, "signum")));
  }

  private static String text(Instance owner, String field) {
    if (owner.fields().get(field) instanceof Chars chars
        && chars.start().length() == chars.size()) {
      return chars.start();
    }
    String text = textOf(instance(owner, field));
    if (text == null) {
      throw new IllegalArgumentException(field);
    }
    return text;
  }

  private static Instance instance(Instance owner, String field) {
    if (owner.fields().get(field) instanceof Instance inner && inner.extent() == Extent.WHOLE) {
      return inner;
    }
    throw new IllegalArgumentException(field);
  }

  private static int small(Instance owner, String field) {
    return (int) number(owner, field);
  }

  private static long number(Instance owner, String field) {
    return bitsOf(owner.fields().get(field));
  }

  private static long bitsOf(@Nullable Snapshot value) {
    if (value instanceof Primitive primitive) {
      return primitive.bits();
    }
    throw new IllegalArgumentException();
  }
}
