package dev.borescope.internal.heap.graph;

import static java.util.Objects.requireNonNull;

import dev.borescope.internal.heap.dump.Census;
import dev.borescope.internal.heap.dump.DumpFile;
import dev.borescope.internal.heap.store.Fingerprint;
import dev.borescope.internal.heap.store.Index;
import dev.borescope.internal.heap.store.IndexWriter;
import dev.borescope.internal.heap.store.Progress;
import dev.borescope.internal.heap.store.Scratch;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.code.Ownership;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How to open a dump, and where its index goes. Failures are {@link BadInputException}s.
 *
 * @param dumpNumber which dump in the file, from 1
 * @param indexDirectory null for the dump's own
 * @param heapBudget bytes of working arrays on the Java heap, or -1 for half of what is free
 * @param ownership tells the application's classes from others
 */
public record OpenOptions(
    Path file,
    int dumpNumber,
    @Nullable Path indexDirectory,
    Progress progress,
    long heapBudget,
    Ownership ownership) {
  public OpenOptions(
      Path file,
      int dumpNumber,
      @Nullable Path indexDirectory,
      Progress progress,
      long heapBudget) {
    this(
        file,
        dumpNumber,
        indexDirectory,
        progress,
        heapBudget,
        new Ownership(List.of(), List.of()));
  }

  public OpenOptions(Path file, int dumpNumber, @Nullable Path indexDirectory, Progress progress) {
    this(file, dumpNumber, indexDirectory, progress, -1);
  }

  /** Uses the index if it is sound, and else builds it. */
  public Heap open() {
    DumpFile dump = new DumpFile(file);
    Indexer indexer = new Indexer(dump, this);
    Path name = indexFile();
    Path directory = requireNonNull(name.getParent());
    String problem;
    try {
      Fingerprint fingerprint = Fingerprint.of(file, dump.content, dumpNumber);
      Optional<Index> index = Index.read(name, fingerprint);
      if (index.isPresent()) {
        Heap heap =
            indexer.reopen(
                index.get(), Files.isWritable(directory) ? directory : temporaryDirectory());
        heap.fingerprint = fingerprint;
        return heap;
      }
      try (IndexWriter writer = IndexWriter.in(directory)) {
        Heap heap = build(indexer, writer, directory);
        try {
          writer.keep(name, fingerprint);
          heap.fingerprint = fingerprint;
        } catch (IOException | UncheckedIOException e) {
          heap.notes.add(notKept(name, reason(e)));
        }
        return heap;
      }
    } catch (IOException | UncheckedIOException e) {
      problem = reason(e);
    }
    if (indexDirectory != null) {
      throw cannotWrite(directory, problem);
    }
    try (IndexWriter writer = IndexWriter.nameless(temporaryDirectory())) {
      Heap heap = build(indexer, writer, temporaryDirectory());
      heap.notes.add(notKept(name, problem));
      return heap;
    } catch (IOException | UncheckedIOException e) {
      throw cannotWrite(directory + " (" + problem + ") or in " + temporaryDirectory(), reason(e));
    }
  }

  /** Reads the dump once, and keeps no index. */
  public Census census() {
    Path directory =
        indexDirectory != null ? indexDirectory : requireNonNull(indexFile().getParent());
    Path writable =
        indexDirectory != null || Files.isWritable(directory) ? directory : temporaryDirectory();
    List<IndexWriter> writers = new ArrayList<>();
    Supplier<IndexWriter> writer =
        () -> {
          try {
            writers.add(IndexWriter.nameless(writable));
            return writers.get(writers.size() - 1);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    try {
      try {
        return new Indexer(new DumpFile(file), this).census(writer, false);
      } finally {
        for (IndexWriter opened : writers) {
          opened.close();
        }
      }
    } catch (IOException | UncheckedIOException e) {
      throw cannotWrite(writable, reason(e));
    }
  }

  /** Uses the stored referrers if they are sound, and else finds them. */
  Referrers referrers(Heap heap, Path scratchDirectory) {
    Path name = storedFile(".borescope-referrers");
    Path directory = scratchDirectory;
    if (heap.fingerprint != null) {
      Fingerprint fingerprint = heap.fingerprint.ofReferrers();
      Optional<Index> index = Index.read(name, fingerprint);
      if (index.isPresent()) {
        return new Referrers(index.get());
      }
      try (IndexWriter writer = IndexWriter.in(requireNonNull(name.getParent()))) {
        Referrers referrers = writeReferrers(heap, writer, directory);
        writer.keep(name, fingerprint);
        return referrers;
      } catch (IOException | UncheckedIOException e) {
        heap.notes.add(notKept(name, reason(e)));
        directory = indexDirectory != null ? directory : temporaryDirectory();
      }
    }
    try (IndexWriter writer = IndexWriter.nameless(directory)) {
      return writeReferrers(heap, writer, directory);
    } catch (IOException | UncheckedIOException e) {
      throw cannotWrite(directory, reason(e));
    }
  }

  public Path indexFile() {
    return storedFile(".borescope-index");
  }

  private Path storedFile(String ending) {
    String name = file.getFileName() + (dumpNumber == 1 ? "" : "." + dumpNumber) + ending;
    return indexDirectory == null
        ? file.toAbsolutePath().resolveSibling(name)
        : indexDirectory.toAbsolutePath().resolve(name);
  }

  Scratch scratch(Path directory) {
    return heapBudget < 0 ? new Scratch(directory) : new Scratch(directory, heapBudget);
  }

  private static Heap build(Indexer indexer, IndexWriter writer, Path directory)
      throws IOException {
    try {
      return indexer.build(writer, directory);
    } catch (UncheckedIOException e) {
      writer.discard();
      throw e;
    }
  }

  private Referrers writeReferrers(Heap heap, IndexWriter writer, Path directory)
      throws IOException {
    try {
      return ReferrerWriter.write(heap.graph, writer, scratch(directory), progress);
    } catch (UncheckedIOException e) {
      writer.discard();
      throw e;
    }
  }

  private static Path temporaryDirectory() {
    return Path.of(System.getenv().getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir")));
  }

  private static String notKept(Path name, String problem) {
    return "The index could not be kept as "
        + name
        + " ("
        + problem
        + "), so each command reads the whole dump; --index-dir names another place.";
  }

  private static BadInputException cannotWrite(Object place, String problem) {
    return new BadInputException(
        "cannot write an index in "
            + place
            + " ("
            + problem
            + "); give --index-dir a directory with about as much room as the unpacked dump");
  }

  private static String reason(Exception failure) {
    Throwable cause =
        failure instanceof UncheckedIOException unchecked ? unchecked.getCause() : failure;
    if (cause instanceof AccessDeniedException || cause instanceof NoSuchFileException) {
      return cause instanceof AccessDeniedException ? "permission denied" : "no such directory";
    }
    String reason =
        cause instanceof FileSystemException system
            ? system.getReason()
            : requireNonNull(cause).getMessage();
    return reason == null ? failure.toString() : reason;
  }
}
