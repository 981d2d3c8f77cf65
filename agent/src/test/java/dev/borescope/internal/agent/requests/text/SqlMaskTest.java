package dev.borescope.internal.agent.requests.text;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlMaskTest {
  private static final String SECRET = "hunter2";

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
          STANDARD => select a1 from t2 where b = 'it''s' and c > -1.5e-3 => select a1 from t2 where b = ? and c > ?
          STANDARD => select 'C:\\', "Order Lines"."7" from x => select ?, "Order Lines"."7" from x
          STANDARD => select E'a\\'b', X'1F', 0xFF, .5, $$a'b$$, $t$ $$ $t$, $1 => select ?, ?, ?, ?, ?, ?, $1
          STANDARD => select q'[it's]', date '2020-01-01', a-1 from d => select ?, date ?, a-? from d
          STANDARD => select /* a /* b */ 'c */ 1 -- d => select ?
          STANDARD => where a in (1, 2, 'x') and b IN (?,?) and c in (select 1) => where a in (?) and b IN (?) and c in (select ?)
          STANDARD => insert into t values (1, f(2)), (3, f(4)),(5, f(6)) returning id => insert into t values (?, f(?)) returning id
          STANDARD => insert into t values (1, null), (2, 3) => insert into t values (?, null), (?, ?)
          STANDARD => where a = true and b is not false and c = :1 and d = ?2 => where a = ? and b is not false and c = :1 and d = ?
          STANDARD => alter user bob identified by "pw" => alter user bob identified by ?
          STANDARD => select a[1:42], b::int from t where c = 'never closed => select a[?:?], b::int from t where c = ?
          STANDARD => select [O'Brien] from t where pw = 'hunter2' => select [O?
          STANDARD => select array['a'], b like c escape '\\', 1 => select array[?], b like c escape ?, ?
          STANDARD => values (1, 'it\\' a secret \\' too') => values (?, ?
          STANDARD => a in (1, 2, 3, 4, 5, 6, '\\') hunter2 \\'') => a in (?
          STANDARD => values (1, 2, 3, 'a'), (1, 2, 3, '\\') hunter2 \\'') => values (?, ?, ?, ?)?
          MYSQL => values ('C:\\', ' hunter2') => values (?
          MYSQL => select trim(leading "0" from "041") => select trim(leading ? from ?)
          UNKNOWN => select extract(year from "1980-02-01") => select extract(year from ?)
          MYSQL => select `a b` from t where c = "x\\"y" and d = 'p\\'q' # e => select `a b` from t where c = ? and d = ?
          UNKNOWN => select t."a" from "t" where b = "x" and c = 'p\\' and d => select t."a" from "t" where b = ? and c = ?
          """)
  void masks(Dialect dialect, String sql, String masked) {
    assertThat(SqlMask.apply(sql, dialect)).isEqualTo(masked);
  }

  @Test
  void spacesAndLinesBecomeOneSpace() {
    assertThat(SqlMask.apply("\n  select a -- why\r\n\tfrom t  ", Dialect.STANDARD))
        .isEqualTo("select a from t");
  }

  @Test
  void aLongListIsOneValueAndALongStatementIsCut() {
    assertThat(SqlMask.apply("a in (" + "1, ".repeat(100_000) + "2) or b", Dialect.STANDARD))
        .isEqualTo("a in (?) or b");
    assertThat(SqlMask.apply("a, ".repeat(100_000), Dialect.STANDARD))
        .hasSize(SqlMask.MAX_LENGTH + 3)
        .endsWith("...");
  }

  @Property(seed = "17", tries = 2000)
  void noLiteralGetsThroughWhateverStandsBesideIt(
      @ForAll
          @Chars({'\'', '"', '\\', '$', '-', '/', '*', '\n', '#', '`', 'e', '(', ')'})
          @StringLength(max = 6)
          String text) {
    String standard = "'" + (text + SECRET + text).replace("'", "''") + "'";
    String escaped = "'" + (text + SECRET + text).replace("\\", "\\\\").replace("'", "\\'") + "'";

    assertThat(mask(standard, Dialect.STANDARD)).isEqualTo("select ?, a, ?");
    assertThat(mask("e" + escaped, Dialect.STANDARD)).isEqualTo("select ?, a, ?");
    assertThat(mask(escaped, Dialect.MYSQL)).isEqualTo("select ?, a, ?");
    assertThat(mask(standard, Dialect.UNKNOWN) + mask(escaped, Dialect.UNKNOWN))
        .doesNotContain(SECRET);
  }

  @Property(seed = "17", tries = 3000)
  void anyTextEndsAndDoesNotGrow(
      @ForAll
          @Chars({
            '\'', '"', '\\', '$', '-', '/', '*', '(', ')', ',', '1', 'q', '.', ' ', '?', '_', '^'
          })
          String junk,
      @ForAll Dialect dialect) {
    String sql = junk.replace("_", " values ").replace("^", " in ");
    assertThat(SqlMask.apply(sql, dialect).length()).isLessThanOrEqualTo(2 * sql.length());
  }

  private static String mask(String literal, Dialect dialect) {
    return SqlMask.apply("select " + literal + ", a, " + literal, dialect);
  }
}
