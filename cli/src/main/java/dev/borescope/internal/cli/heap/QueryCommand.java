package dev.borescope.internal.cli.heap;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.cli.output.Terminal;
import dev.borescope.internal.heap.analysis.Warnings;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.heap.query.Engine;
import dev.borescope.internal.heap.query.HeapQuery;
import dev.borescope.internal.heap.query.RowSink;
import dev.borescope.internal.report.heap.QueryCsv;
import dev.borescope.internal.report.heap.QueryJson;
import dev.borescope.internal.report.heap.QueryTable;
import dev.borescope.internal.report.heap.TablesText;
import java.io.PrintWriter;
import java.io.Writer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    description = "Answers an SQL query about the dump's objects.",
    footer = {
      "%nEach class is a table, with its object's id in 'this' and a column for each",
      "field. Strings and boxes read as values. The other tables are:",
      "- classes(this, name, superclass, loader, objects, shallow, retained)",
      "- objects(this, class, shallow, retained)",
      "- threads(this, name, class, virtual, retained, thread_locals, frame, stack)",
      "- map_entries(map, key, value) and elements(collection, index, value)",
      "- refs(source, field, target, weak)",
      "%nFunctions of an object o, which object('Cache.INSTANCE') also gives:",
      "- retained(o), shallow(o), size(o), text(o), id(o), class_of(o), dominator(o)",
      "- field(o, 'a.b[0]'), number(o, 'a.count'), referrers(o), referrer_count(o)",
      "%nExample:",
      "  borescope heap query a.hprof 'SELECT owner, retained(this) FROM Cart'"
    })
final class QueryCommand extends HeapQuestions.Question {
  private static final int TABLE_ROWS = 100;
  private static final long MEGABYTE = 1_000_000;

  @Parameters(index = "1", paramLabel = "SQL", description = "One SELECT, in H2's dialect.")
  String sql = "";

  @Option(names = "--csv", description = "Print CSV that is safe to open in a spreadsheet.")
  boolean csv;

  @Option(
      names = {"-n", "--limit"},
      paramLabel = "N",
      converter = HeapOptions.Count.class,
      description = "The most rows. Default: " + TABLE_ROWS + ", and all for CSV and JSON.")
  @Nullable Integer limit;

  @Option(
      names = "--memory",
      paramLabel = "MB",
      converter = HeapOptions.Count.class,
      description = "The most that sorting, grouping and joins keep. Default: ${DEFAULT-VALUE}.")
  int megabytes = 2000;

  @Spec @Nullable CommandSpec spec;

  @Override
  String answer() {
    if (csv && options.json) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(), "give --csv or --json, not both");
    }
    Engine engine = new Engine();
    Pieces out = new Pieces();
    boolean isTable = !csv && !options.json;
    RowSink sink =
        isTable
            ? new QueryTable(out.pending::append)
            : csv ? new QueryCsv(new PrintWriter(out), Terminal::remark) : new QueryJson(out);
    int rows = limit != null ? limit : isTable ? TABLE_ROWS : 0;
    Heap heap = open();
    try {
      new HeapQuery(sql, rows, megabytes * MEGABYTE).run(engine, heap, sink);
      return out.pending.toString();
    } catch (ReaderLeft e) {
      // The rows that were read are subject to these too.
      Terminal.remark(TablesText.warnings(Warnings.of(heap)));
      return "";
    }
  }

  /** Ends a query whose reader, such as {@code head}, has seen enough. It is no failure. */
  private static final class ReaderLeft extends RuntimeException {}

  /**
   * Prints a long result as it comes. A short one is printed whole, or after a failure not at all.
   */
  private static final class Pieces extends Writer {
    private static final int LENGTH = 1 << 20;

    final StringBuilder pending = new StringBuilder();

    @Override
    public void write(char[] chars, int start, int length) {
      pending.append(chars, start, length);
      if (pending.length() > LENGTH
          && !Character.isHighSurrogate(pending.charAt(pending.length() - 1))) {
        if (!Terminal.plainResult(pending.toString())) {
          throw new ReaderLeft();
        }
        pending.setLength(0);
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
