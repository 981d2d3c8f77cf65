package dev.borescope.internal.report.heap;

import static java.util.stream.Collectors.joining;

import dev.borescope.internal.heap.query.RowSink;
import dev.borescope.internal.report.text.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A query's result as CSV, in which no text from a dump can become a spreadsheet's formula. */
public final class QueryCsv implements RowSink {
  /**
   * Where a formula could start. A spreadsheet that splits at semicolons does not see our quotes,
   * so for it a cell also starts after one of those and after a line's end.
   */
  private static final Pattern FORMULA =
      Pattern.compile("(?:^|(?<=[;\\n]))(?=[\\h\"]*+[-+=@\uff0d\uff0b\uff1d\uff20])");

  private static final Pattern NEGATIVE = Pattern.compile("-\\d+(\\.\\d+)?");
  private static final Pattern PLAIN = Pattern.compile("[\\w.$-]+");

  private final PrintWriter out;
  private final Consumer<String> remarks;

  /** Warnings go to the remarks, since a table has no place for them. */
  public QueryCsv(PrintWriter out, Consumer<String> remarks) {
    this.out = out;
    this.remarks = remarks;
  }

  @Override
  public void begin(List<String> columns) {
    row(new ArrayList<>(columns));
  }

  @Override
  public void row(List<@Nullable Object> cells) {
    for (int at = 0; at < cells.size(); at++) {
      out.append(at == 0 ? "" : ",").append(field(cells.get(at)));
    }
    out.append('\n');
  }

  @Override
  public void end(boolean hasMoreRows, List<String> warnings) {
    out.flush();
    remarks.accept(
        TablesText.warnings(warnings) + (hasMoreRows ? "Rows past --limit are left out.\n" : ""));
  }

  /** Null is an empty field, and empty text a pair of quotes. */
  private static String field(@Nullable Object cell) {
    if (cell == null) {
      return "";
    }
    String text = QueryTable.text(cell);
    if (cell instanceof Long || NEGATIVE.matcher(text).matches()) {
      return text;
    }
    if (PLAIN.matcher(text).matches() && (cell instanceof Number || !text.startsWith("-"))) {
      return text;
    }
    String printable =
        Arrays.stream(text.split("\n", -1)).map(Text::printable).collect(joining("\n"));
    return "\"" + FORMULA.matcher(printable).replaceAll("'").replace("\"", "\"\"") + "\"";
  }
}
