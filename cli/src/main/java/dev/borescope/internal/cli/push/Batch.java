package dev.borescope.internal.cli.push;

import dev.borescope.internal.formats.foreign.Sum;
import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Source;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/**
 * One request: some or all of a file's profile of one kind. A file always gives the same batches,
 * so a later command can go on where one stopped.
 */
final class Batch {
  /** Unique within its file. */
  final String id;

  final Kind kind;
  final String query;
  final byte[] gzippedBody;

  // Pyroscope's default limits for a profile. Few OTLP servers take less than 4 MiB.
  private static final int MAX_SAMPLES = 16_000;
  private static final int MAX_BYTES = 3 << 20;

  private Batch(String id, Kind kind, String query, byte[] gzippedBody) {
    this.id = id;
    this.kind = kind;
    this.query = query;
    this.gzippedBody = gzippedBody;
  }

  /** None for an empty profile. */
  static List<Batch> of(Profile profile, Source source, Protocol protocol) throws IOException {
    List<Sum> sums = new ArrayList<>(Sum.of(profile, Map.of()));
    // Neighbours in the tree share most of their frames.
    sums.sort(Comparator.comparingInt(Sum::stack));
    Deque<List<Sum>> parts = new ArrayDeque<>();
    for (int from = 0; from < sums.size(); from += MAX_SAMPLES) {
      parts.add(sums.subList(from, Math.min(sums.size(), from + MAX_SAMPLES)));
    }
    List<Batch> batches = new ArrayList<>();
    for (List<Sum> part; (part = parts.poll()) != null; ) {
      // A store may take two profiles of one series and one millisecond for copies.
      Source shifted = source.restated(source.start().plusMillis(batches.size()), source.labels());
      byte[] body = protocol.gzippedBody(profile, shifted, part);
      if (unpackedLength(body) > MAX_BYTES && part.size() > 1) {
        parts.addFirst(part.subList(part.size() / 2, part.size()));
        parts.addFirst(part.subList(0, part.size() / 2));
      } else {
        Kind kind = profile.kind();
        batches.add(
            new Batch(kind.id() + "/" + batches.size(), kind, protocol.query(source), body));
      }
    }
    return batches;
  }

  /** A gzip ends with it. */
  private static long unpackedLength(byte[] gzip) {
    return Integer.toUnsignedLong(
        ByteBuffer.wrap(gzip).order(ByteOrder.LITTLE_ENDIAN).getInt(gzip.length - Integer.BYTES));
  }
}
