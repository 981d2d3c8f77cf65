package dev.borescope.internal.heap.graph;

import dev.borescope.internal.heap.dump.Archive;
import dev.borescope.internal.heap.dump.Body;
import dev.borescope.internal.heap.dump.Census;
import dev.borescope.internal.heap.dump.DumpFile;
import dev.borescope.internal.heap.dump.Outline;
import dev.borescope.internal.heap.dump.Records;
import dev.borescope.internal.heap.dump.Types;
import dev.borescope.internal.heap.store.Index;
import dev.borescope.internal.heap.store.IndexWriter;
import dev.borescope.internal.heap.store.Ints;
import dev.borescope.internal.heap.store.Mapped;
import dev.borescope.internal.heap.store.Output;
import dev.borescope.internal.heap.store.Progress;
import dev.borescope.internal.heap.store.Scratch;
import dev.borescope.internal.heap.store.Section;
import dev.borescope.internal.heap.store.Workers;
import dev.borescope.internal.model.BadInputException;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The steps from a dump's file to its index. */
final class Indexer {
  private final DumpFile file;
  private final OpenOptions opening;
  private final Progress progress;

  Indexer(DumpFile file, OpenOptions opening) {
    this.file = file;
    this.opening = opening;
    this.progress = opening.progress();
  }

  /** Reads the dump once. Only one that is packed or has to be joined needs somewhere to write. */
  Census census(Supplier<IndexWriter> index, boolean numbersObjects) {
    Outline outline = file.isPlain() ? outline(file.content, Archive.NONE) : unpack(index.get());
    try {
      return new Census(new Body(outline), numbersObjects, progress);
    } catch (Records.CrossesSegments | BadInputException e) {
      // A thread that starts in the middle of a crossing record can be the first to fail.
      if (!crossesSegments(new Body(outline))) {
        throw e;
      }
      Mapped joined = index.get().write(Section.JOINED, outline::joinSegments);
      return new Census(new Body(outline, joined), numbersObjects, progress);
    }
  }

  /** Returns the heap, ready for questions. */
  Heap build(IndexWriter index, Path directory) {
    Scratch scratch = opening.scratch(directory);
    Census census = census(() -> index, true);
    IntArrayList stated = new IntArrayList();
    Int2ObjectOpenHashMap<IntArrayList> locals = new Int2ObjectOpenHashMap<>();
    index.write(Section.ROOT_RECORDS, RootRecords.resolve(census, stated, locals));
    index.write(Section.CLASS_RECORDS, census.classRecords);
    index.write(Section.CLASS_USES, census.classUses);
    Linker linker = new Linker(census, index, scratch);
    linker.link(locals, progress);

    IntOpenHashSet seen = new IntOpenHashSet();
    stated.removeIf((int root) -> !seen.add(root));
    Mapped roots = index.write(Section.ROOTS, out -> stated.forEach(out::putInt));
    if (census.body.outline().isCutOff()) {
      Graph partial = new Graph(index.index(), census.types, roots);
      roots = index.write(Section.ROOTS, out -> Orphans.writeRoots(partial, scratch, out));
    }
    Graph graph = new Graph(index.index(), census.types, roots);
    Dominators dominators = new Dominators(graph, scratch, progress);
    // The later steps wait for both searches, so as to use their arrays and not make more.
    Workers.run(
        dominators::search,
        () -> {
          linker.writeOffsets();
          Ints nearer = ShortestPaths.search(graph, scratch, false);
          index.write(Section.NEARER, nearer);
          scratch.release(nearer);
        });
    Workers.run(
        () -> {
          dominators.find();
          progress.report("writing the index", 0, 1);
          new TreeWriter(graph, dominators, scratch).write(index, census.types.size());
        },
        () -> {
          long repeated = census.recordCount - census.objectCount;
          Facts facts =
              new Facts(
                  census.layout,
                  census.objectCount,
                  bytes(graph),
                  repeated,
                  stated.size(),
                  census.hasSites,
                  census.cutArrays());
          index.write(Section.FACTS, facts.stored());
        });
    return new Heap(index.index(), census.body, census.types, opening, directory);
  }

  /** Opens what {@link #build} wrote. */
  Heap reopen(Index index, Path directory) {
    Mapped binary = index.find(Section.UNPACKED).orElse(file.content);
    Outline outline =
        outline(binary, index.find(Section.ARCHIVE).map(Archive::of).orElse(Archive.NONE));
    Optional<Mapped> joined = index.find(Section.JOINED);
    Body body = joined.isPresent() ? new Body(outline, joined.get()) : new Body(outline);
    long[] classes = index.get(Section.CLASS_RECORDS).toLongs();
    Types types = new Types(body, classes, index.get(Section.CLASS_USES).toLongs());
    return new Heap(index, body, types, opening, directory);
  }

  private Outline unpack(IndexWriter index) {
    Output out = index.begin();
    Archive archive = file.unpack(out, opening.dumpNumber(), progress);
    out.flush();
    Mapped binary = index.finish(Section.UNPACKED, out.position());
    index.write(Section.ARCHIVE, archive::writeTo);
    return outline(binary, archive);
  }

  private Outline outline(Mapped binary, Archive archive) {
    return new Outline(file.path.toString(), binary, opening.dumpNumber(), archive);
  }

  /** Reads in order, so that the first fault in the file is the one that is thrown. */
  private static boolean crossesSegments(Body body) {
    Consumer<Records> skipAll =
        records -> {
          while (records.next()) {}
        };
    try {
      body.scan(List.of(skipAll), "", Progress.NONE);
      return false;
    } catch (Records.CrossesSegments e) {
      return true;
    }
  }

  private static long bytes(Graph graph) {
    long bytes = 0;
    for (int object = 1; object < graph.size; object++) {
      bytes += graph.shallow(object);
    }
    return bytes;
  }
}
