package dev.borescope.internal.formats.trc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tracepoints by component and number: a {@code .dat} file. {@link Catalogues} reads one. */
public final class Catalogue {
  /** A list's index is the number, and null stands for one that is not used. */
  private final Map<String, List<@Nullable Tracepoint>> components = new LinkedHashMap<>();

  /** Adds a tracepoint, in place of any with its component and number. */
  public void add(Tracepoint tracepoint) {
    List<@Nullable Tracepoint> numbered = components.get(tracepoint.component());
    if (numbered == null) {
      numbered = new ArrayList<>();
      components.put(tracepoint.component(), numbered);
    }
    while (numbered.size() <= tracepoint.number()) {
      numbered.add(null);
    }
    numbered.set(tracepoint.number(), tracepoint);
  }

  /** Takes the other's components, except those that this one has. */
  public void addMissing(Catalogue other) {
    for (Map.Entry<String, List<@Nullable Tracepoint>> entry : other.components.entrySet()) {
      components.putIfAbsent(entry.getKey(), new ArrayList<>(entry.getValue()));
    }
  }

  public boolean has(String component) {
    return components.containsKey(component);
  }

  public boolean isEmpty() {
    return components.isEmpty();
  }

  public @Nullable Tracepoint find(String component, int number) {
    List<@Nullable Tracepoint> numbered = components.get(component);
    return numbered == null || number < 0 || number >= numbered.size()
        ? null
        : numbered.get(number);
  }

  /** Writes version 5.1. It allows no gap in a component's numbers, so those are filled. */
  public void writeTo(OutputStream out) throws IOException {
    StringBuilder text = new StringBuilder("5.1\n");
    for (Map.Entry<String, List<@Nullable Tracepoint>> entry : components.entrySet()) {
      String component = entry.getKey();
      for (int number = 0; number < entry.getValue().size(); number++) {
        Tracepoint line = entry.getValue().get(number);
        if (line == null) {
          line = new Tracepoint(component, number, TracepointType.EVENT, 9, "  (not used)");
        }
        text.append(line).append(' ').append(line.type().code()).append(" 1 ").append(line.level());
        text.append(" N Trc_").append(component).append('_').append(number);
        text.append(" \"").append(line.flaggedText()).append("\"\n");
      }
    }
    out.write(text.toString().getBytes(UTF_8));
  }
}
