package dev.borescope.internal.agent.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.agent.core.Outbox;
import dev.borescope.internal.agent.core.StartTime;
import dev.borescope.internal.boot.TraceLink;
import dev.borescope.internal.codecs.trace.Packer;
import dev.borescope.internal.codecs.trc.Style;
import dev.borescope.internal.options.trace.Declaration;
import dev.borescope.internal.options.trace.Route;
import dev.borescope.internal.options.trace.Tracepoints;
import dev.borescope.internal.recording.box.Box;
import dev.borescope.internal.recording.box.TraceRecord;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Arrays;

/** The destinations that take text at once: {@code print}, {@code iprint} and {@code external}. */
final class Printer {
  private static final FileOutputStream STANDARD_ERROR = new FileOutputStream(FileDescriptor.err);
  private static final int MAX_INDENT = 200;

  private final Engine engine;
  private final Packer packer;
  private volatile long lastThread;

  Printer(Engine engine) {
    this.engine = engine;
    packer = new Packer(engine.names.names);
  }

  /** Formats a made-up record, to load what that needs. */
  void rehearse() {
    long[] words = {Box.header(Box.POINT, 0, 0, Tracepoints.STACK_FRAME, 5), 0, 'D', 0, Box.NULL};
    packer.text(new TraceRecord(words, 0, engine.names.names), false, Style.PRINTF);
    words[0] = Box.header(Box.THROWN, 0, 0, 0, 4);
    packer.text(new TraceRecord(words, 0, engine.names.names), true, Style.PRINTF);
  }

  /** Shows the record that a busy thread has staged. */
  void show(ThreadTrace thread, int headRoutes, int detailRoutes) {
    TraceRecord record =
        new TraceRecord(
            Arrays.copyOfRange(thread.words, thread.top, thread.cursor), 0, engine.names.names);
    show(thread, record, false, headRoutes);
    show(thread, record, true, detailRoutes);
  }

  private void show(ThreadTrace thread, TraceRecord record, boolean detail, int routes) {
    if ((routes & Route.SHOWN) == 0) {
      return;
    }
    Declaration point = engine.names.names.tracepoint(detail ? record.detail() : record.head());
    Outbox outbox = engine.printed;
    boolean prints = (routes & (Route.PRINT | Route.IPRINT)) != 0;
    if (prints && outbox != null && !outbox.hasRoom()) {
      engine.box.add(Box.NOT_PRINTED, 1);
      prints = false;
    }
    if (!prints && (routes & Route.EXTERNAL) == 0) {
      return;
    }
    String text = packer.text(record, detail, Style.PRINTF);
    if (prints) {
      print(thread, point, record.time(), (routes & Route.IPRINT) != 0, text);
    }
    if ((routes & Route.EXTERNAL) != 0) {
      for (TraceLink.Listener listener : engine.listeners) {
        try {
          listener.onTracepoint(point.component(), point.number(), record.time(), text);
        } catch (Throwable failure) {
          engine.names.note("A listener threw " + failure.getClass().getName() + ".");
        }
      }
    }
  }

  private void print(
      ThreadTrace thread, Declaration point, long time, boolean indents, String text) {
    StartTime start = engine.box.start;
    long millis = start.epochMillis() + (time - start.nanoTime()) / 1_000_000;
    StringBuilder line = new StringBuilder();
    line.append(Dumps.padded(millis / 3_600_000 % 24, 2))
        .append(':')
        .append(Dumps.padded(millis / 60_000 % 60, 2));
    line.append(':')
        .append(Dumps.padded(millis / 1000 % 60, 2))
        .append('.')
        .append(Dumps.padded(millis % 1000, 3));
    line.append(thread.id == lastThread ? " 0x" : "*0x").append(Long.toHexString(thread.id));
    lastThread = thread.id;
    String number = Integer.toString(point.number());
    line.append(" ".repeat(Math.max(1, 16 - point.component().length()))).append(point.id());
    line.append(" ".repeat(7 - number.length())).append(point.isExceptional() ? "* " : "  ");
    if (indents) {
      thread.indent = Math.max(0, thread.indent - (point.isExit() ? 1 : 0));
      line.append(" ".repeat(1 + Math.min(thread.indent, MAX_INDENT)));
      thread.indent += point.isEntry() ? 1 : 0;
    }
    line.append(point.isEntry() ? "> " : point.isExit() ? "< " : "- ");
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      line.append(Character.isISOControl(c) || Character.getType(c) == Character.FORMAT ? '?' : c);
    }
    send(line.append('\n').toString());
  }

  private void send(String line) {
    Outbox outbox = engine.printed;
    if (outbox == null) {
      write(line);
    } else {
      outbox.add(line.getBytes(UTF_8));
    }
    engine.box.add(Box.PRINTED, 1);
  }

  /** In one call, so that the lines of threads do not mix. */
  static void write(String text) {
    try {
      STANDARD_ERROR.write(text.getBytes(UTF_8));
    } catch (IOException closed) {
      // There is no one left to tell.
    }
  }
}
