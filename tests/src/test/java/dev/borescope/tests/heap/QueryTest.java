package dev.borescope.tests.heap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.internal.heap.analysis.Labels;
import dev.borescope.internal.heap.analysis.Selection;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.graph.OpenOptions;
import dev.borescope.internal.heap.query.Engine;
import dev.borescope.internal.heap.query.HeapQuery;
import dev.borescope.internal.heap.query.RowSink;
import dev.borescope.internal.heap.store.Progress;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.tests.SharesMachine;
import dev.borescope.tests.harness.Fork;
import dev.borescope.tests.harness.Jdk;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** SQL on a dump of {@link Orders} from each JDK. A result's rows are joined by semicolons. */
@SharesMachine
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class QueryTest {
  private final List<Heap> heaps = new ArrayList<>();

  @BeforeAll
  void dump(@TempDir Path directory) {
    for (Jdk jdk : Jdk.all()) {
      String name = heaps.size() + ".hprof";
      HeapTestBase.succeed(Fork.java(jdk, directory, List.of("-Xmx200m"), Orders.class, name));
      heaps.add(new OpenOptions(directory.resolve(name), 1, null, Progress.NONE).open());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "->",
      quoteCharacter = '~',
      textBlock =
          """
          select id, user, age, status from Customer where id in (0, 4) order by 1 -> 0 user-0 null OPEN; 4 user-4 999 PAID
          SELECT ID FROM "dev.borescope.tests.heap.Orders$Customer" ORDER BY AGE DESC LIMIT 2; -> 9; 8
          select sum(age), max(age), count(age) from dev.borescope.tests.heap.Orders$Customer -> 9000 1004 9
          select status, count(*) n from Customer group by status order by n -> OPEN 3; PAID 7
          select sum(total), max(total) from Orders.Order -> 44985 29.99
          select key, count(*) from Orders$Order where key in ('k2', '3') group by key order by key -> 3 30; k2 30
          select order, "dev.borescope.tests.heap.Orders$Shape.order", left from Square where left = 0.1 -> 2 1 0.1
          select count(*), sum(s.order) from "Orders$Shape+" s -> 2 2
          select length from "int[]" order by length desc limit 1 -> 6000
          select count(*) from java.lang.String where value like 'user-_' -> 10
          with Customer as (select 7 id) select id from Customer -> 7
          select '0x1;''.', 0x10 /* ; */ -- ; 'a -> 0x1;'. 16

          select c.user, count(*) from Orders$Order o join Customer c on o.customer = c.this where c.id < 4 and c.id > 1 group by c.user -> user-2 334; user-3 333
          select c.id from Customer c left join Orders$Order o on o.customer = c.this where o.this is null -> 9
          select id from Customer where this not in (select customer from Orders$Order) -> 9
          select count(*) from Orders$Order where customer in (select this from Customer where id < 2) -> 668
          select count(*) from Orders$Order a join Orders$Order b on a.key = b.key -> 90000
          select count(*) from Customer c join Orders$Order o on o.total = c.id -> 10
          select count(*) from Customer c join Orders$Order o on o.id = c.id / 2.0 -> 5
          select count(*) from Customer a join Customer b on a.age = b.age -> 9
          select id from Customer where age is null -> 0
          select count(*) from Customer where this > '0' -> 10
          select count(*) from (select this from Orders$Order group by this) -> 3000
          select id from Orders$Order order by size(lines) desc limit 2 -> 2999; 2998
          select id from Orders$Order order by id desc limit 1 offset 5 -> 2994
          select distinct status from Customer order by 1 limit 2 -> OPEN; PAID
          select rank() over (order by age desc) r from Customer where id > 7 order by id -> 2; 1

          select retained(this) - shallow(this) >= shallow(lines), size(lines) from Orders$Order where id = 4 -> true 10
          select retained(user), size(user), class_of(user), class_of(age) from Customer where id = 1 -> 48 6 java.lang.String java.lang.Integer
          select field(this, 'customer.user'), field(this, 'lines[1]'), shallow(field(this, 'customer.user')) from Orders$Order where id = 10 -> user-1 10 24
          select field(this, 'customer.age'), field(this, 'lines[9]') from Orders$Order where id = 0 -> null null
          select max(number(this, 'customer.age')) from Orders$Order -> 1003
          select size(object('Orders.ALL')), size(object('Orders.BY_NAME')), size(object('Orders.SHAPES')), size(object('java.util.Collections.EMPTY_MAP')), size(null) -> 3000 10 2 0 null
          select referrer_count(this), cardinality(referrers(this)) from Customer where id = 0 -> 335 335
          select dominator(lines) = this, text(dominator(object('Orders.ALL'))) from Orders$Order limit 1 -> true dev.borescope.tests.heap.Orders
          select count(distinct i) from (select id(user) i from Customer) where shallow(i) = 24 -> 10

          select key, field(value, 'id') from map_entries where map = object('Orders.BY_NAME') order by key limit 2 -> user-0 0; user-1 1
          select count(*) from map_entries e join Customer c on c.this = e.value where e.key = c.user -> 10
          select count(*) from map_entries where key like 'user-_' -> 10
          select key from map_entries where map = object('Orders.BY_ANY') and key not like '0x%' order by key -> -123456789012345678901234.5; 00000000-0000-0001-0000-000000000002; 1970-01-02T00:00:00Z; 2020-01-02T03:04; 9; PAID; a.b]c
          select key, value from map_entries where map = object('Orders.SETTINGS') -> colour green
          select value from map_entries where map in (object('Orders.BY_IDENTITY'), object('Orders.BY_WEAK_KEY')) and key is null order by value -> i; w
          select key from map_entries where map = object('Orders.UNSET') and value is null -> NEW
          select value from elements where collection = object('Orders.TAGS') -> urgent
          select count(*) from elements e join Orders$Order o on o.this = e.value and o.id = e.index where e.collection = object('Orders.ALL') -> 3000
          select field, count(*) from refs where target = object('Orders.BY_NAME[user-8]') group by field -> customer 333; val 1
          select count(*), count(distinct o.id) from Orders$Order o left join refs r on r.target = o.this where r.field = '[' || o.id || ']' -> 3000 3000
          select count(*) from refs where source = object('Orders.ALL[0]') and not weak -> 4
          select c.objects, c.shallow, p.name from classes c join classes p on p.this = c.superclass where c.name like '%Orders$Customer' -> 10 320 java.lang.Record
          select class from objects where class like '%[]' and shallow > 23000 and shallow < 23009 order by retained desc limit 1 -> int[]
          select virtual, stack like '%Orders.main(Orders.java:%' from threads where name = 'main' -> false true
          """)
  void answers(String sql, String expected) {
    for (Heap heap : heaps) {
      assertThat(run(heap, sql).toString()).isEqualTo(expected);
    }
  }

  @Test
  void anIdNeedsNoQuotes() {
    Heap heap = heaps.get(0);
    String id = Labels.id(heap, Selection.object(heap, "Orders.BY_NAME[user-3]"));

    assertThat(run(heap, "select id, retained(" + id + ") > 0 from Customer where this = " + id))
        .hasToString("3 true");
  }

  /** H2 tests the cheaper condition first, which here fails on any pair that does not match. */
  @Test
  void aJoinVisitsOnlyTheRowsThatMatch() {
    String join =
        "select count(*) from Orders$Order a left join Orders$Order b"
            + " on 1 / casewhen(a.id = b.id, 1, 0) = 1 and %s = id(id(id(id(a.%s))))";
    for (String column : List.of("this", "lines")) {
      assertThat(run(heaps.get(0), join.formatted("b." + column, column))).hasToString("3000");
    }
    assertThatThrownBy(() -> run(heaps.get(0), join.formatted("lower(b.this)", "this")))
        .hasMessageContaining("Division by zero");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "->",
      quoteCharacter = '~',
      textBlock =
          """
          select * from Custmer -> did you mean "dev.borescope.tests.heap.Orders$Customer"?
          select * from java.util.HashMpa -> did you mean "java.util.HashMap"
          select * from thraeds -> did you mean threads
          select * from Entry -> give a full name
          select usre from Customer -> no column 'usre'; did you mean user?
          select c.town from Customer c -> there are this,
          select o.customer.user from Orders$Order o -> use field(
          select retaind(this) from Customer -> did you mean retained?
          select retained(id) from Customer -> needs an object
          select id(u) from (select user u from Customer order by id limit 1) -> use id(COLUMN)
          select number(this, 'user') from Customer -> use field()
          select field(this, 'a[') from Customer -> is not a path
          select from where -> syntax error at 'where'
          select ? -> parameter
          -- nothing -> give one query
          """)
  void aMistakeGetsOneLine(String sql, String advice) {
    assertThatThrownBy(() -> run(heaps.get(0), sql))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(advice)
        .hasMessageNotContaining("\n");
  }

  @Test
  void aMistypedPathIsNotSilentlyNull() {
    assertThat(run(heaps.get(0), "select field(this, 'customer.agee') from Orders$Order").warnings)
        .singleElement()
        .asString()
        .contains("did you mean age?");
  }

  @Test
  void aQueryReachesNoFileCodeOrConnection(@TempDir Path directory) throws IOException {
    Path secret = Files.writeString(directory.resolve("secret.csv"), "a\nmarker\n");
    Path made = directory.resolve("made");
    try (ServerSocketChannel server = ServerSocketChannel.open()) {
      server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      server.configureBlocking(false);
      String url = "jdbc:h2:tcp://localhost:" + server.socket().getLocalPort() + "/mem:a";
      for (String sql :
          List.of(
              "select file_read('%1$s', null)",
              "select file_read(case when id > 5 then '%1$s' end, null) from Customer",
              "select * from csvread('%1$s')",
              "with t as (select * from csvread('%1$s')) select * from t",
              "select file_write('x', '%2$s')",
              "select csvwrite('%2$s', 'select 1')",
              "select * from link_schema('s', '', 'jdbc:h2:%2$s', '', '', 'PUBLIC')",
              "select * from link_schema('s', '', '%3$s', '', '', 'PUBLIC')",
              "create linked table t('', '%3$s', '', '', 'a')",
              "script to '%2$s'",
              "runscript from '%1$s'",
              "create alias f for 'java.lang.System.getProperty'",
              "select 1; script to '%2$s'",
              "select 1 /* /* */ ' */; script to '%2$s' --'",
              "with t as (select 1 a) create table u as select * from t")) {
        assertThatThrownBy(() -> run(heaps.get(0), sql.formatted(secret, made, url)), sql)
            .isInstanceOf(BadInputException.class)
            .hasMessageMatching("(a query can read only the dump|give one query|syntax error).*");
      }
      assertThat(server.accept()).isNull();
    }
    assertThat(directory.toFile().list()).containsExactly("secret.csv");
    assertThatThrownBy(() -> run(heaps.get(0), "select * from old table (delete from Customer)"))
        .hasMessageContaining("not supported");
    // These are the bytes of a serialised string.
    assertThat(run(heaps.get(0), "select cast(X'aced000574000161' as java_object)"))
        .hasToString("aced000574000161");
  }

  private static Result run(Heap heap, String sql) {
    Result result = new Result();
    new HeapQuery(sql, 0, Long.MAX_VALUE).run(new Engine(), heap, result);
    return result;
  }

  private static final class Result implements RowSink {
    final List<String> rows = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();

    @Override
    public void begin(List<String> columns) {}

    @Override
    public void row(List<@Nullable Object> cells) {
      rows.add(cells.stream().map(String::valueOf).collect(Collectors.joining(" ")));
    }

    @Override
    public void end(boolean hasMoreRows, List<String> more) {
      warnings.addAll(more);
    }

    @Override
    public String toString() {
      return String.join("; ", rows);
    }
  }
}
