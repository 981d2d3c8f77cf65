package dev.borescope.tests.formats;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.borescope.internal.formats.proto.Message;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Perfetto's own reader of traces, as its web page has it, run by Node.js. */
final class TraceProcessor {
  /** Goes between the columns of a query, which must make one text of them. */
  static final String AND = " || char(31) || ";

  private static final Path RUNNER =
      Project.ROOT.resolve("tests/src/test/resources/perfetto-engine.cjs");

  // From trace_processor.proto.
  private static final int MESSAGE = 1;
  private static final int SEQUENCE = 1;
  private static final int METHOD = 2;
  private static final int APPEND = 1;
  private static final int FINALIZE = 2;
  private static final int QUERY = 3;
  private static final int TRACE_DATA = 101;
  private static final int QUERY_ARGUMENTS = 103;
  private static final int SQL = 1;
  private static final int APPEND_RESULT = 201;
  private static final int QUERY_RESULT = 203;
  private static final int ERROR = 2;
  private static final int BATCH = 3;
  private static final int TEXTS = 5;
  private static final int IS_LAST_BATCH = 6;

  private final Path page;

  /** The page may be anywhere under the directory. */
  TraceProcessor(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      page =
          files
              .filter(it -> it.endsWith("trace_processor.wasm"))
              .findFirst()
              .orElseThrow()
              .getParent();
    }
  }

  /** Returns each query's rows. */
  List<List<List<String>>> query(Path trace, String... queries) throws IOException {
    Message requests = new Message();
    requests.message(MESSAGE, request(1, APPEND).bytes(TRACE_DATA, Files.readAllBytes(trace)));
    requests.message(MESSAGE, request(2, FINALIZE));
    for (int at = 0; at < queries.length; at++) {
      requests.message(
          MESSAGE,
          request(3 + at, QUERY).message(QUERY_ARGUMENTS, new Message().text(SQL, queries[at])));
    }
    Path in = Files.write(trace.resolveSibling("requests"), requests.toBytes());
    Path out = trace.resolveSibling("answers");
    Fork.Result run =
        Fork.run(
            Fork.command(
                trace.getParent(),
                List.of(
                    "node", RUNNER.toString(), page.toString(), in.toString(), out.toString())));
    assertThat(run.exitCode()).as(run.err()).isZero();

    List<List<List<String>>> results = new ArrayList<>();
    List<List<String>> rows = new ArrayList<>();
    UnknownFieldSet answers = UnknownFieldSet.parseFrom(Files.readAllBytes(out));
    for (UnknownFieldSet result : messages(answers, MESSAGE, APPEND_RESULT)) {
      assertThat(texts(result, ERROR)).isEmpty();
    }
    for (UnknownFieldSet result : messages(answers, MESSAGE, QUERY_RESULT)) {
      assertThat(texts(result, ERROR)).isEmpty();
      for (UnknownFieldSet batch : messages(result, BATCH)) {
        Stream.of(String.join("", texts(batch, TEXTS)).split("\0", -1))
            .filter(row -> !row.isEmpty())
            .forEach(row -> rows.add(List.of(row.split("\u001F", -1))));
        if (batch.getField(IS_LAST_BATCH).getVarintList().contains(1L)) {
          results.add(List.copyOf(rows));
          rows.clear();
        }
      }
    }
    assertThat(results).hasSize(queries.length);
    return results;
  }

  /** All that a path of field numbers leads to. */
  static List<UnknownFieldSet> messages(UnknownFieldSet root, int... path) throws IOException {
    List<UnknownFieldSet> found = List.of(root);
    for (int field : path) {
      List<UnknownFieldSet> inner = new ArrayList<>();
      for (UnknownFieldSet message : found) {
        for (ByteString bytes : message.getField(field).getLengthDelimitedList()) {
          inner.add(UnknownFieldSet.parseFrom(bytes));
        }
      }
      found = inner;
    }
    return found;
  }

  static List<String> texts(UnknownFieldSet message, int field) {
    return message.getField(field).getLengthDelimitedList().stream()
        .map(ByteString::toStringUtf8)
        .toList();
  }

  private static Message request(int sequence, int method) throws IOException {
    return new Message().number(SEQUENCE, sequence).number(METHOD, method);
  }
}
