package dev.borescope.internal.formats.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.codecs.trc.Events;
import dev.borescope.internal.codecs.trc.Site;
import dev.borescope.internal.codecs.trc.TextBuffer;
import dev.borescope.internal.codecs.trc.TrcFile;
import dev.borescope.internal.model.stacks.DisplayNames;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The body of OpenJ9's formatted text: column titles, then a line for each event. */
public final class TraceLines {
  private static final int BATCH_LENGTH = 1 << 20;
  private static final byte[] THREAD_PREFIX = "  0x".getBytes(UTF_8);
  private static final Pattern BETWEEN_KEPT = Pattern.compile("[^\\t\\x00]+");
  private static final int ID_WIDTH = 19;
  private static final int TYPE_WIDTH = 10;

  private final OutputStream out;
  private final FormatOptions options;
  private final TimeColumn time;
  private final int threadDigits;
  private TextBuffer text = new TextBuffer();
  private TextBuffer spare = new TextBuffer();
  private @Nullable FutureTask<TextBuffer> writing;

  /** The id and type columns, by site. */
  private final List<byte[]> columns = new ArrayList<>();

  /** The column for a line of the same thread as the last; empty at first. */
  private final TextBuffer sameThread = new TextBuffer();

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
    appendThread(event.threadId());
    text.append(columnsOf(event.site()));
    if (options.indent()) {
      text.repeat(' ', 2 * event.depth());
    }
    int start = text.length();
    event.appendText(text, options.style());
    if (!text.isPlainFrom(start)) {
      text.append(escaped(text.removeFrom(start)));
    }
    if (text.has(start, '*')) {
      text.insert(start, ' ', 1);
    }
    if (options.showRecords()) {
      text.append(" [Record: " + event.record() + "]");
    }
    text.appendAscii('\n');
    if (text.length() >= BATCH_LENGTH) {
      handOver();
    }
  }

  public void flush() throws IOException {
    handOver();
    awaitWrite();
  }

  /** Another thread writes the full buffer, which takes a fifth as long as filling it. */
  private void handOver() throws IOException {
    awaitWrite();
    TextBuffer full = text;
    text = spare;
    text.clear();
    spare = full;
    writing =
        new FutureTask<>(
            () -> {
              full.writeTo(out);
              return full;
            });
    new Thread(writing, "trace text").start();
  }

  private void awaitWrite() throws IOException {
    try {
      if (writing != null) {
        writing.get();
      }
    } catch (ExecutionException e) {
      throw new IOException(
          String.valueOf(e.getCause() == null ? e : e.getCause().getMessage()), e);
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
  }

  private void appendThread(long id) {
    if (sameThread.length() > 0 && id == thread) {
      text.append(sameThread);
      return;
    }
    thread = id;
    sameThread.clear();
    sameThread.append(THREAD_PREFIX);
    sameThread.appendHex(id, threadDigits);
    int mark = text.length() + 1;
    text.append(sameThread);
    text.set(mark, '*');
  }

  private byte[] columnsOf(Site site) {
    if (site.index() == columns.size()) {
      String type = padded(site.tracepoint().type().label(), TYPE_WIDTH);
      columns.add((" " + padded(site.id(), ID_WIDTH) + " " + type).getBytes(UTF_8));
    }
    return columns.get(site.index());
  }

  /** J9's own templates have tabs, and it ends an application's text with a NUL. */
  static String escaped(String text) {
    return BETWEEN_KEPT
        .matcher(text)
        .replaceAll(part -> Matcher.quoteReplacement(DisplayNames.escaped(part.group())));
  }

  private static String padded(String word, int width) {
    return word + " ".repeat(Math.max(0, width - word.length()));
  }
}
