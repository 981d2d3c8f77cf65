package dev.borescope.tests.heap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.tests.attach.JsonValue;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.h2.tools.Csv;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Paths, {@code instances}, {@code find} and {@code query}, as commands, on {@link Orders}. */
class LookingFurtherTest extends HeapTestBase {
  private static final String ORDERS = Orders.class.getName();

  @BeforeEach
  void dump() {
    workload(Jdk.current(), "-Xmx200m", Orders.class, "a.hprof");
  }

  @Test
  void pathsStandForIdsAndKeysPrintAsValues() {
    String map = succeed(command("heap object a.hprof Orders.BY_ANY"));
    assertThat(map)
        .contains("00000000-0000-0001-0000-000000000002 = ", "PAID = ")
        .containsPattern("Key\\{(number=7, tenant=\"acme\"|tenant=\"acme\", number=7)} 0x\\w+ = ");
    JsonValue note = heap("object a.hprof Orders.BY_ANY[\"a.b]c\"]");
    assertThat(note.list("referrers").get(0).text("key")).isEqualTo("\"a.b]c\"");

    String list = heap("dominators a.hprof Orders.ALL").text("id");
    JsonValue paths = heap("paths a.hprof " + list + ".elementData[7].lines");
    assertThat(paths.get("target").number("shallowBytes")).isEqualTo(16 + 4 * 16);
    assertThat(failure("object", list + "[7].custmer")).contains("did you mean customer?");
    assertThat(failure("object", list + "[3000]")).contains("no object at [3000]");
  }

  @Test
  void instancesAndStringsComeWithTheirHolders() {
    JsonValue orders = heap("instances a.hprof Orders.Order -n 2 --values");
    assertThat(orders.number("objects")).isEqualTo(Orders.ORDERS);
    assertThat(orders.list("instances"))
        .extracting(row -> row.text("holder"))
        .containsOnly(ORDERS + ".ALL");
    assertThat(orders.list("instances").get(0).text("value")).contains("customer=Orders$Customer");
    assertThat(orders.list("instances"))
        .extracting(row -> row.get("object").number("retainedBytes"))
        .allMatch(bytes -> bytes > 8 * (Orders.ORDERS - 5));
    assertThat(succeed(command("heap instances a.hprof Customer")))
        .contains("10 reachable instances")
        .doesNotContain("user-");
    assertThat(heap("instances a.hprof Orders.Shape").number("subclassObjects")).isEqualTo(1);

    JsonValue builder = heap("find a.hprof NEEDLE-3000 -i").list("matches").get(0);
    assertThat(builder.text("holder")).isEqualTo(ORDERS + ".LOG");
    assertThat(builder.text("text")).isEqualTo("x".repeat(60) + "needle-3000" + "y".repeat(60));
    assertThat(builder.number("start")).isEqualTo(440);
    assertThat(heap("find a.hprof NEEDLE-3000").number("matchCount")).isZero();
    // The command line need not be able to carry the wide characters of these strings.
    ProcessBuilder wide = command("heap find a.hprof Gr -n 1000");
    assertThat(succeed(wide))
        .contains("\"Gr\u00fc\u00dfe \u4e16\u754c 7\"", "held by " + ORDERS + "$Note.text");
  }

  @Test
  void textStaysTextInEachFormat() throws IOException, SQLException {
    String sql = "select text, -id from Note where id >= 0 order by id";
    assertThat(JsonValue.parse(succeed(query(sql, "--json"))).list("rows"))
        .extracting(row -> row.items().get(0).text())
        .isEqualTo(Orders.AWKWARD);
    assertThat(succeed(query(sql, "-n", "6")))
        .contains("\\u001b[2J", "The first 6 rows")
        .hasLineCount(8);

    List<String> read = new ArrayList<>();
    try (ResultSet rows = new Csv().read(new StringReader(succeed(query(sql, "--csv"))), null)) {
      while (rows.next()) {
        assertThat(rows.getInt(2)).isEqualTo(-read.size());
        read.add(rows.getString(1));
      }
    }
    assertThat(read)
        .containsExactly(
            "'=1+1",
            "' @sum(a1)",
            "'-2+3",
            "a;'+b",
            "say \"x\", then\n'=y",
            "\\u001b[2J",
            "-5",
            "");
  }

  @Test
  void aQueryIsBoundedAndLeavesNoFile() throws IOException {
    Path temporary = Files.createDirectory(directory.resolve("tmp"));
    String pairs = "select a.this, b.lines from Orders$Order a, Orders$Order b";
    ProcessBuilder sorted = query(pairs + " order by 2", "--csv", "--memory", "40");
    sorted.command().add(1, "-Djava.io.tmpdir=" + temporary);
    Fork.Result result = Fork.run(sorted);
    assertThat(result.err()).contains("more than 40 MB").hasLineCount(1);
    assertThat(result.out()).isEmpty();
    assertThat(temporary).isEmptyDirectory();

    // Each of these would need more than that if it kept its rows.
    String fewer = pairs + " where a.id < 200";
    assertThat(succeed(query(fewer + " order by 2 limit 3", "--memory", "40")))
        .endsWith("3 rows\n");
    assertThat(succeed(query(fewer, "--csv", "--memory", "40"))).hasLineCount(200 * 3000 + 1);

    // The jar renames H2's packages, which its messages must survive.
    assertThat(failure("query", "select 1 / 0")).contains("Division by zero");
    assertThat(failure("query", "select file_read('a.hprof')")).contains("only the dump");
  }

  /** The whole result has 27 billion rows. */
  @Test
  void aQueryEndsWhenItsReaderLeaves() {
    String triples = "select a.id first from Orders$Order a, Orders$Order b, Orders$Order c";
    Map.of("--csv", "first", "--json", "{")
        .forEach(
            (format, start) -> {
              ProcessBuilder piped = query(triples, format);
              String script = "set -o pipefail; \"$@\" | head -c " + start.length();
              piped.command().addAll(0, List.of("bash", "-c", script, "bash"));
              Fork.Result result = Fork.run(piped);
              assertThat(result.err()).isEmpty();
              assertThat(result.out()).isEqualTo(start);
              assertThat(result.exitCode()).isZero();
            });
  }

  private ProcessBuilder query(String sql, String... options) {
    ProcessBuilder query = command("heap query a.hprof");
    query.command().add(sql);
    query.command().addAll(List.of(options));
    return query;
  }

  private String failure(String name, String argument) {
    ProcessBuilder command = command("heap " + name + " a.hprof");
    command.command().add(argument);
    Fork.Result result = Fork.run(command);
    assertThat(result.exitCode()).isNotZero();
    assertThat(result.err()).hasLineCount(1);
    return result.err();
  }
}
