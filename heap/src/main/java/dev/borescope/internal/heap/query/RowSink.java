package dev.borescope.internal.heap.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a query's result as it is made, so that it need not fit in memory. */
public interface RowSink {
  void begin(List<String> columns);

  /** A cell is null, a {@code Boolean}, a {@code Number}, a {@code String} or a list of cells. */
  void row(List<@Nullable Object> cells);

  /** Not called after a failure. */
  void end(boolean hasMoreRows, List<String> warnings);
}
