package dev.borescope.internal.formats.otlp;

import dev.borescope.internal.formats.proto.Fields;
import java.io.IOException;

/**
 * What an OTLP server says in the body of its answer.
 *
 * @param rejected how many profiles of an accepted request it dropped
 */
public record OtlpAnswer(long rejected, String message) {
  private static final int PARTIAL_SUCCESS = 1;
  private static final int REJECTED = 1;

  /** In a partial success and in a {@code google.rpc.Status} alike. */
  private static final int MESSAGE = 2;

  public static OtlpAnswer ofSuccess(byte[] body) throws IOException {
    for (Fields answer = new Fields(body); answer.next(); ) {
      if (answer.field() == PARTIAL_SUCCESS) {
        return new OtlpAnswer(answer.flatMessage(REJECTED)[REJECTED], messageIn(answer.message()));
      }
    }
    return new OtlpAnswer(0, "");
  }

  public static String messageOfFailure(byte[] body) throws IOException {
    return messageIn(new Fields(body));
  }

  private static String messageIn(Fields fields) throws IOException {
    while (fields.next()) {
      if (fields.field() == MESSAGE) {
        return fields.text();
      }
    }
    return "";
  }
}
