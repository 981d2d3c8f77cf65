package dev.borescope.internal.agent.requests.libraries;

import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.requests.tracking.Room;
import dev.borescope.internal.agent.requests.tracking.ThreadContext;
import dev.borescope.internal.model.Span;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The current span of OpenTelemetry's API, or of its agent's copy of that. */
final class OpenTelemetry extends Library {
  private static final String STORAGE = "io.opentelemetry.context.ThreadLocalContextStorage";
  private static final String SPAN_KEY = "opentelemetry-trace-span-key";
  private static final int ID_DIGITS = 16;

  private final FieldPath entries = anyField("entries");
  private final FieldPath keyName = anyField("name");
  private final FieldPath ids = anyField("context|spanContext");
  private final FieldPath traceId = anyField("traceId");
  private final FieldPath spanId = anyField("spanId");
  private final FieldPath before = field("beforeAttach");
  private final FieldPath closed = anyField("closed");

  OpenTelemetry(Libraries all) {
    super("OpenTelemetry", all);
    RawAccess.preload(HexFormat.class);
    on(
        STORAGE,
        new Hook() {
          @Override
          @Nullable Object enter(Object storage, @Nullable Object context) {
            if (context != null) {
              show(context);
            }
            return null;
          }

          @Override
          void returned(Object storage, @Nullable Object scope) {
            // An early version's scope is a lambda, whose end cannot be seen.
            if (scope != null && scope.getClass().isHidden()) {
              skip("its scopes are lambdas");
              show(null);
            }
          }
        },
        "attach(");
    // One that is closed twice, or out of turn, changes nothing.
    onAny(
        STORAGE + "$ScopeImpl",
        new Hook() {
          @Override
          @Nullable Object enter(Object scope) {
            return closed.number(scope) == 1 ? null : scope;
          }

          @Override
          void exit(Object scope, @Nullable Object state, @Nullable Object result, long number) {
            if (state != null && closed.number(scope) != 0) {
              show(before.get(scope));
            }
          }
        },
        "close(");
  }

  private void show(@Nullable Object context) {
    Span span = null;
    try {
      span = spanOf(context);
    } finally {
      ThreadContext thread = span == null ? tracker.threads.current() : tracker.threads.obtain();
      if (thread != null) {
        thread.setSpan(span);
      }
    }
  }

  private @Nullable Span spanOf(@Nullable Object context) {
    if (entries.get(context) instanceof Object[] pairs) {
      for (int index = 0; index + 1 < pairs.length; index += 2) {
        if (SPAN_KEY.equals(keyName.text(pairs[index]))) {
          Object found = ids.get(pairs[index + 1]);
          return parse(traceId.text(found), spanId.text(found));
        }
      }
    }
    return null;
  }

  private static @Nullable Span parse(@Nullable String trace, @Nullable String span) {
    if (trace == null
        || span == null
        || trace.length() != 2 * ID_DIGITS
        || span.length() != ID_DIGITS) {
      return null;
    }
    Room.check();
    return Span.of(
        HexFormat.fromHexDigitsToLong(trace, 0, ID_DIGITS),
        HexFormat.fromHexDigitsToLong(trace, ID_DIGITS, 2 * ID_DIGITS),
        HexFormat.fromHexDigitsToLong(span));
  }
}
