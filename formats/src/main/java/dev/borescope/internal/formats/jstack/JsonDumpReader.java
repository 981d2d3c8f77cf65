package dev.borescope.internal.formats.jstack;

import static dev.borescope.internal.model.threads.ThreadDump.NOBODY;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.borescope.internal.formats.text.LogLines;
import dev.borescope.internal.formats.text.Prefix;
import dev.borescope.internal.model.threads.ThreadDump;
import dev.borescope.internal.model.threads.ThreadDump.Lock;
import dev.borescope.internal.model.threads.ThreadDump.Wait;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the JSON of {@code jcmd Thread.dump_to_file}, a thread at a time. */
final class JsonDumpReader {
  static final String START = "\"threadDump\"";

  private static final JsonFactory JSON = new JsonFactory();
  private static final Pattern ID = Pattern.compile("\\d{1,18}");

  private final PrintedDump dump;
  private final JsonParser json;

  private interface Part {
    void read(String field) throws IOException;
  }

  private JsonDumpReader(PrintedDump dump, JsonParser json) {
    this.dump = dump;
    this.json = json;
  }

  /**
   * Takes no line beyond the dump's own.
   *
   * @param first its first line, from {@link #START} on
   */
  static ThreadDump read(PrintedDump dump, String first, LogLines lines, Prefix prefix)
      throws IOException {
    dump.hasLocks = false;
    try (JsonParser json = JSON.createParser(new Joined("{" + first, lines, prefix))) {
      json.nextToken();
      json.nextToken();
      json.nextToken();
      JsonDumpReader reader = new JsonDumpReader(dump, json);
      reader.fields(reader::readTop);
      dump.isWhole = true;
    } catch (JacksonException cutOff) {
      dump.isWhole = false;
    }
    return PlainDumpReader.finish(dump);
  }

  private void readTop(String field) throws IOException {
    switch (field) {
      case "processId" -> dump.pid = id();
      case "time" -> dump.time = text();
      case "runtimeVersion" -> dump.jvm = "Java " + text();
      case "threadContainers" -> elements(container -> fields(this::readContainer));
      default -> {}
    }
  }

  private void readContainer(String field) throws IOException {
    if (field.equals("threads")) {
      elements(thread -> new Fields().read());
    }
  }

  /** Those of one thread, which come in any order. */
  private final class Fields {
    private final Map<String, String> texts = new HashMap<>();
    private final List<String> stack = new ArrayList<>();
    private final Map<Long, List<String>> monitors = new HashMap<>();

    void read() throws IOException {
      fields(
          field -> {
            switch (field) {
              case "stack" -> elements(frame -> stack.add(text()));
              case "parkBlocker" -> fields(part -> texts.put("park." + part, text()));
              case "monitorsOwned" -> elements(frame -> readMonitors());
              default -> texts.put(field, text());
            }
          });
      add(new PrintedThread(idOf(texts.get("tid")), texts.getOrDefault("name", "")));
    }

    private void readMonitors() throws IOException {
      long[] depth = new long[1];
      List<String> locks = new ArrayList<>();
      fields(
          field -> {
            if (field.equals("depth")) {
              depth[0] = id();
            } else if (field.equals("locks")) {
              elements(lock -> locks.add(text()));
            }
          });
      monitors.put(depth[0], locks);
    }

    private void add(PrintedThread thread) {
      for (Thread.State state : Thread.State.values()) {
        if (state.name().equals(texts.get("state"))) {
          thread.state = state;
          dump.hasLocks = true;
        }
      }
      thread.carrier = idOf(texts.get("carrier"));
      // Before JDK 25 only the stack says so.
      thread.virtual =
          "true".equals(texts.get("virtual"))
              || (thread.state == null
                  && !stack.isEmpty()
                  && stack.get(stack.size() - 1).contains("/java.lang.VirtualThread.run("));
      with(texts.get("blockedOn"), lock -> thread.await(Wait.Type.MONITOR, lock));
      with(texts.get("waitingOn"), thread::release);
      with(texts.get("park.object"), lock -> thread.await(Wait.Type.LOCK, lock));
      long owner = idOf(texts.get("park.owner"));
      if (owner != NOBODY) {
        with(texts.get("park.object"), lock -> dump.holders.put(lock, owner));
      }
      for (int depth = 0; depth < stack.size(); depth++) {
        thread.addFrame(stack.get(depth));
        monitors.getOrDefault((long) depth, List.of()).forEach(it -> with(it, thread::hold));
      }
      dump.add(thread);
    }
  }

  private static void with(@Nullable String object, Consumer<Lock> use) {
    Lock lock = object == null ? null : PlainDumpReader.lockOf(object);
    if (lock != null) {
      use.accept(lock);
    }
  }

  /** Whatever a part leaves unread is skipped. */
  private void fields(Part part) throws IOException {
    if (json.hasToken(JsonToken.START_OBJECT)) {
      while (json.nextToken() == JsonToken.FIELD_NAME) {
        String field = json.currentName();
        json.nextToken();
        part.read(field);
        json.skipChildren();
      }
    }
  }

  private void elements(Part part) throws IOException {
    if (json.hasToken(JsonToken.START_ARRAY)) {
      while (json.nextToken() != JsonToken.END_ARRAY) {
        part.read("");
        json.skipChildren();
      }
    }
  }

  private String text() throws IOException {
    return json.getValueAsString("");
  }

  private long id() throws IOException {
    return idOf(text());
  }

  private static long idOf(@Nullable String text) {
    return text != null && ID.matcher(text).matches() ? Long.parseLong(text) : NOBODY;
  }

  /** Gives at most a line at a time, so that the parser does not read ahead. */
  private static final class Joined extends Reader {
    private final LogLines lines;
    private final Prefix prefix;
    private String line;
    private int at;

    Joined(String first, LogLines lines, Prefix prefix) {
      this.line = first;
      this.lines = lines;
      this.prefix = prefix;
    }

    @Override
    public int read(char[] chars, int offset, int room) throws IOException {
      while (at == line.length()) {
        String next = lines.next();
        if (next == null) {
          return -1;
        }
        line = prefix.strip(next);
        at = 0;
      }
      int count = Math.min(room, line.length() - at);
      line.getChars(at, at + count, chars, offset);
      at += count;
      return count;
    }

    @Override
    public void close() {}
  }
}
