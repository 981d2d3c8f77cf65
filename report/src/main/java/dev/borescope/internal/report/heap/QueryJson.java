package dev.borescope.internal.report.heap;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.heap.query.RowSink;
import dev.borescope.internal.report.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's result as JSON. A row is an array, since two columns may have one name. */
public final class QueryJson implements RowSink {
  private final JsonGenerator json;

  public QueryJson(Writer out) {
    json = Json.generator(out);
  }

  @Override
  public void begin(List<String> columns) {
    write(
        json -> {
          json.writeStartObject();
          Json.writeTexts("columns", columns, json);
          json.writeArrayFieldStart("rows");
        });
  }

  @Override
  public void row(List<@Nullable Object> cells) {
    write(json -> writeCell(cells));
  }

  @Override
  public void end(boolean hasMoreRows, List<String> warnings) {
    write(
        json -> {
          json.writeEndArray();
          json.writeBooleanField("moreRows", hasMoreRows);
          Json.writeTexts("warnings", warnings, json);
          json.writeEndObject();
          json.writeRaw('\n');
          json.flush();
        });
  }

  private void writeCell(@Nullable Object cell) throws IOException {
    if (cell instanceof List<?> list) {
      json.writeStartArray();
      for (Object item : list) {
        writeCell(item);
      }
      json.writeEndArray();
    } else if (cell instanceof BigDecimal number) {
      json.writeNumber(number.toPlainString());
    } else {
      json.writeObject(cell);
    }
  }

  private void write(Json.Fields part) {
    try {
      part.write(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
