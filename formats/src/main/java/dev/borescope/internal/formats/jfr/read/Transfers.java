package dev.borescope.internal.formats.jfr.read;

import static dev.borescope.internal.formats.jfr.read.ChunkEvents.nanosOf;
import static dev.borescope.internal.formats.jfr.read.ChunkEvents.textOf;

import dev.borescope.internal.formats.foreign.Import;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.RequestLabels;
import dev.borescope.internal.model.Sample;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jdk.jfr.consumer.RecordedEvent;

/** Reads one chunk's events of sockets and files, under the names that a recording gives peers. */
final class Transfers {
  private final Chunk chunk;

  /** The types whose settings have been warned of. */
  private final Set<String> described = new HashSet<>();

  Transfers(Chunk chunk) {
    this.chunk = chunk;
  }

  void addSocket(RecordedEvent event) {
    String host = textOf(event, "host");
    host = host.isEmpty() ? textOf(event, "address") : host;
    boolean isIpv6 = host.contains(":") && !host.startsWith("[");
    long port = event.getLong("port");
    // A Unix domain socket has no port, and its path for an address.
    add(
        event,
        port == 0 ? textOf(event, "address") : (isIpv6 ? "[" + host + "]" : host) + ":" + port);
  }

  void addFile(RecordedEvent event) {
    String path = textOf(event, "path");
    if (path.endsWith(".jar") || path.endsWith(".class")) {
      add(event, "(jar and class files)");
    } else if (!path.isEmpty()) {
      add(event, path);
    } else if (event.hasField("bytesRead")) {
      chunk
          .leftOut()
          .add(Kind.IO, event, "a thread that reads a standard stream or a pipe is mostly idle");
    } else {
      add(event, "(a standard stream or a pipe)");
    }
  }

  private void add(RecordedEvent event, String peer) {
    Places places = chunk.places();
    long nanos = nanosOf(event, "duration");
    describe(
        event,
        chunk.add(places.sample(Kind.IO, event, peer).lasting(nanos).worth(1, nanos)),
        Kind.IO);
    boolean isRead = event.hasField("bytesRead");
    if (isRead || event.hasField("bytesWritten")) {
      Sample moved = places.sample(Kind.TRAFFIC, event, List.of(places.threadMarker(event)));
      LabelSet labels =
          moved
              .labels()
              .with(RequestLabels.PEER, peer)
              .with(RequestLabels.DIRECTION, isRead ? RequestLabels.READ : RequestLabels.WRITTEN);
      long bytes = Math.max(0, event.getLong(isRead ? "bytesRead" : "bytesWritten"));
      describe(event, chunk.add(moved.with(labels).worth(1, bytes)), Kind.TRAFFIC);
    }
  }

  private void describe(RecordedEvent event, Import.Part part, Kind kind) {
    String type = event.getEventType().getName();
    Settings settings = chunk.settings();
    if (described.add(kind + type)) {
      part.warnIf(
          settings.nanos(type, "threshold") > 0,
          "JFR left out I/O shorter than "
              + settings.text(type, "threshold")
              + ", and calls that had not ended.");
      part.warnIf(
          settings.isThrottled(type),
          "JFR kept at most "
              + settings.text(type, "throttle")
              + " of each type of I/O call, so totals may be too low.");
    }
  }
}
