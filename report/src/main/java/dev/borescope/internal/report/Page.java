package dev.borescope.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.report.text.Json;
import dev.borescope.internal.report.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.UUID;

/**
 * Writes one HTML file: the frame that all pages share, their code, and one page's data. Text from
 * a target travels only in that data. The content security policy allows the page's own script and
 * style and nothing else, so it can fetch nothing and no name in it can run.
 */
public final class Page {
  private static final String DATA = "{{data}}";

  private Page() {}

  /**
   * Writes a page.
   *
   * @param module the one to run
   * @param data what that module reads
   */
  public static void write(OutputStream out, String module, Json.Fields data) throws IOException {
    String page =
        PageFiles.text(PageFiles.TEMPLATE)
            .replace("{{nonce}}", UUID.randomUUID().toString())
            .replace("{{module}}", module)
            .replace("{{styles}}", PageFiles.styles())
            .replace("{{imports}}", PageFiles.importMap());
    int gap = page.indexOf(DATA);
    Writer text = new OutputStreamWriter(out, UTF_8);
    text.write(page, 0, gap);
    try (JsonGenerator json = Json.generator(new InScript(text))) {
      json.writeStartObject();
      data.write(json);
      json.writeEndObject();
    }
    text.append(page, gap + DATA.length(), page.length()).flush();
  }

  /** As {@link Text#printable}, but a line break is one sign, and a tab a space. */
  public static String shown(String text) {
    return Text.printable(text.replace("\r\n", "\n").replace('\n', '\u21b5').replace('\t', ' '));
  }

  public static void writeText(String field, String text, JsonGenerator json) throws IOException {
    json.writeStringField(field, shown(text));
  }

  public static void writeTexts(String field, List<String> texts, JsonGenerator json)
      throws IOException {
    Json.writeTexts(field, texts.stream().map(Page::shown).toList(), json);
  }

  /** Keeps JSON from ending the script element that it is in. Closing it leaves the page open. */
  private static final class InScript extends Writer {
    private final Writer page;

    InScript(Writer page) {
      this.page = page;
    }

    @Override
    public void write(char[] text, int offset, int length) throws IOException {
      page.write(new String(text, offset, length).replace("<", "\\u003c"));
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
