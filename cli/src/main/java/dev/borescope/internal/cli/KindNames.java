package dev.borescope.internal.cli;

import dev.borescope.internal.recording.Kind;
import java.util.Iterator;
import java.util.stream.Stream;

/** What a shell offers after {@code --kind}. */
final class KindNames implements Iterable<String> {
  @Override
  public Iterator<String> iterator() {
    return Stream.of(Kind.values()).map(Kind::id).iterator();
  }
}
