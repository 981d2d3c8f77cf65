package dev.borescope.internal.agent.watch;

import dev.borescope.internal.model.Spelling;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What a watch has to tell the user, each sentence once. Any thread may add, and takes no lock. */
final class Notes {
  private static final int MAX_NOTES = 20;

  /** The nearest names are found later, on the agent's own thread. */
  private record Note(String sentence, String typed, List<String> names) {}

  private final Queue<Note> waiting = new ConcurrentLinkedQueue<>();
  private final Set<String> said = new ConcurrentSkipListSet<>();
  private final AtomicInteger count = new AtomicInteger();

  void add(String sentence) {
    add(sentence, "", List.of());
  }

  /** Ends the sentence with those of the names that are near to what was typed. */
  void add(String sentence, String typed, List<String> names) {
    if (count.get() <= MAX_NOTES && said.add(sentence)) {
      boolean isLast = count.incrementAndGet() > MAX_NOTES;
      waiting.add(
          isLast
              ? new Note("further notes are left out", "", List.of())
              : new Note(sentence, typed, names));
    }
  }

  /** Null if there is none. */
  @Nullable String take() {
    Note note = waiting.poll();
    return note == null ? null : note.sentence + Spelling.advice(note.typed, note.names);
  }
}
