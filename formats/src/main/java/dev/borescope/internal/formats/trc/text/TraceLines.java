package dev.borescope.internal.formats.trc.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.formats.trc.Events;
import dev.borescope.internal.formats.trc.Site;
import dev.borescope.internal.formats.trc.TextBuffer;
import dev.borescope.internal.formats.trc.TrcFile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** The body of OpenJ9's formatted text: column titles, then a line for each event. */
public final class TraceLines {
  private static final int BATCH_LENGTH = 256 << 10;
  private static final int ID_WIDTH = 19;
  private static final int TYPE_WIDTH = 10;

  private final OutputStream out;
  private final FormatOptions options;
  private final TimeColumn time;
  private final int threadDigits;
  private final TextBuffer text = new TextBuffer();

  /** The id and type columns, by site. */
  private final List<byte[]> columns = new ArrayList<>();

  private boolean anyThread;
  private long thread;

  /** Writes the titles. */
  public TraceLines(TrcFile file, FormatOptions options, OutputStream out) {
    this.out = out;
    this.options = options;
    time = new TimeColumn(file.clock(), options.offsetMinutes(), options.dated());
    threadDigits = 2 * file.header().platform().pointerSize();
    int minutes = Math.abs(options.offsetMinutes());
    String sign = options.offsetMinutes() > 0 ? "+" : "-";
    text.append("                Trace Formatted Data \n\n");
    text.append(
        minutes == 0
            ? "Time (UTC)          "
            : "Time (UTC " + sign + minutes / 60 + ":" + minutes % 60 + ")    ");
    text.repeat(' ', options.dated() && !options.rawTicks() ? "yyyy-mm-dd ".length() : 0);
    text.append(padded("Thread ID", threadDigits + 2));
    text.append(" Tracepoint ID       Type        Tracepoint Data\n");
  }

  /** Adds the current event. Give every event of a pass, then {@link #flush}. */
  public void add(Events event) throws IOException {
    if (options.rawTicks()) {
      text.append(Long.toUnsignedString(event.ticks()));
    } else {
      time.append(text, event.ticks());
    }
    text.appendAscii(' ');
    text.appendAscii(anyThread && thread == event.threadId() ? ' ' : '*');
    anyThread = true;
    thread = event.threadId();
    text.appendAscii('0');
    text.appendAscii('x');
    text.appendHex(thread, threadDigits);
    text.append(columnsOf(event.site()));
    if (options.indent()) {
      text.repeat(' ', 2 * event.depth());
    }
    int start = text.length();
    event.appendText(text, options.style());
    if (text.has(start, '*')) {
      text.insert(start, ' ', 1);
    }
    if (options.showRecords()) {
      text.append(" [Record: " + event.record() + "]");
    }
    text.appendAscii('\n');
    if (text.length() >= BATCH_LENGTH) {
      flush();
    }
  }

  public void flush() throws IOException {
    text.writeTo(out);
    text.clear();
  }

  private byte[] columnsOf(Site site) {
    if (site.index() == columns.size()) {
      String type = padded(site.tracepoint().type().label(), TYPE_WIDTH);
      columns.add((" " + padded(site.id(), ID_WIDTH) + " " + type).getBytes(UTF_8));
    }
    return columns.get(site.index());
  }

  private static String padded(String word, int width) {
    return word + " ".repeat(Math.max(0, width - word.length()));
  }
}
