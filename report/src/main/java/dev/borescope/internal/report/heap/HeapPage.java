package dev.borescope.internal.report.heap;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.borescope.internal.heap.analysis.Branch;
import dev.borescope.internal.heap.analysis.Classes;
import dev.borescope.internal.heap.analysis.Excerpt;
import dev.borescope.internal.heap.analysis.Folding;
import dev.borescope.internal.heap.analysis.Growth;
import dev.borescope.internal.heap.analysis.Item;
import dev.borescope.internal.heap.analysis.Leaks;
import dev.borescope.internal.heap.analysis.OutOfMemory;
import dev.borescope.internal.heap.analysis.Overview;
import dev.borescope.internal.heap.analysis.Survivors;
import dev.borescope.internal.heap.analysis.Suspect;
import dev.borescope.internal.heap.graph.Heap;
import dev.borescope.internal.report.Numbering;
import dev.borescope.internal.report.Page;
import dev.borescope.internal.report.text.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A dump as one HTML file, with its suspects or with what has changed since an earlier one. It has
 * values only if they are asked for. {@code heap-data.js} has the shape of its data.
 */
public final class HeapPage {
  /** The most rows of a table. */
  public static final int ROWS = 20_000;

  /** A box narrower than this share is less than a pixel even after zooming in fiftyfold. */
  private static final int DETAIL_DIVISOR = 50_000;

  private static final int SUSPECTS = 10;

  private final Heap heap;
  private final List<String> warnings;
  private final boolean showsValues;
  private final ForkJoinTask<Branch> boxes;

  public HeapPage(Heap heap, List<String> warnings, boolean showsValues) {
    this.heap = heap;
    this.warnings = warnings;
    this.showsValues = showsValues;
    boxes =
        ForkJoinTask.adapt(() -> Folding.merged(heap, heap.usedBytes() / DETAIL_DIVISOR)).fork();
  }

  /** Those that {@link #writeTo} takes. */
  public Leaks suspects(@Nullable Survivors survivors) {
    return Leaks.of(heap, null, SUSPECTS, survivors);
  }

  /** A line for each of the first suspects. */
  public static String brief(Leaks leaks) {
    Lines lines = new Lines().add(verdict(leaks));
    leaks.suspects().stream().limit(3).forEach(it -> lines.add("  " + summary(it, leaks)));
    return lines.toString();
  }

  public void writeTo(OutputStream out, Leaks leaks) throws IOException {
    List<String> ids = new ArrayList<>();
    for (Suspect suspect : leaks.suspects()) {
      ids.add(suspect.largest().id());
      suspect.routes().stream()
          .flatMap(route -> route.steps().stream())
          .forEach(step -> Stream.ofNullable(step.id()).forEach(ids::add));
    }
    leaks.cleared().forEach(cleared -> ids.add(cleared.id()));
    write(
        out,
        String.valueOf(heap.opening.file().getFileName()),
        verdict(leaks),
        ids,
        json -> writeSuspects(leaks, json));
  }

  /** The heap is the later of the two. */
  public void writeTo(OutputStream out, String title, Growth growth) throws IOException {
    List<String> ids =
        growth.holders().stream().flatMap(holder -> Stream.ofNullable(holder.id())).toList();
    write(out, title, TablesText.headline(growth), ids, json -> writeGrowth(growth, json));
  }

  private void write(
      OutputStream out, String title, String headline, List<String> ids, Json.Fields more)
      throws IOException {
    Map<String, String> facts = TablesText.facts(Overview.of(heap));
    Branch top = boxes.join();
    Excerpt excerpt = Excerpt.of(heap, ids, top, showsValues);
    Page.write(
        out,
        "heap.js",
        json -> {
          Page.writeText("title", title, json);
          Page.writeText("headline", headline, json);
          Page.writeText("file", String.valueOf(heap.opening.file().getFileName()), json);
          Page.writeTexts("warnings", warnings, json);
          json.writeBooleanField("hasValues", showsValues);
          json.writeNumberField("usedBytes", heap.usedBytes());
          json.writeArrayFieldStart("facts");
          for (Map.Entry<String, String> fact : facts.entrySet()) {
            writeRow(json, fact.getKey(), fact.getValue());
          }
          json.writeEndArray();
          more.write(json);
          json.writeArrayFieldStart("boxes");
          for (Branch child : top.children()) {
            writeBox(child, 1, json);
          }
          json.writeEndArray();
          writeClasses(json);
          writeObjects(excerpt, json);
        });
  }

  private static String verdict(Leaks leaks) {
    OutOfMemory error = leaks.outOfMemory();
    return (error == null ? "" : LeaksText.error(leaks, error) + ". ") + LeaksText.headline(leaks);
  }

  private static String summary(Suspect suspect, Leaks leaks) {
    return LeaksText.amount(suspect, leaks) + ": " + suspect.description();
  }

  private static void writeSuspects(Leaks leaks, JsonGenerator json) throws IOException {
    Page.writeTexts("notes", LeaksText.notes(leaks), json);
    json.writeArrayFieldStart("suspects");
    for (Suspect suspect : leaks.suspects()) {
      Lines details = new Lines();
      LeaksText.details(suspect, details, "");
      List<String> lines = details.toString().lines().toList();
      writeSuspect(summary(suspect, leaks), lines, suspect.largest().id(), json);
    }
    for (Leaks.Cleared cleared : leaks.cleared()) {
      String text = "Large, but no suspect: " + LeaksText.cleared(cleared, leaks);
      writeSuspect(text, List.of(), cleared.id(), json);
    }
    json.writeEndArray();
  }

  private static void writeSuspect(String text, List<String> details, String id, JsonGenerator json)
      throws IOException {
    json.writeStartObject();
    Page.writeText("text", text, json);
    Page.writeTexts("evidence", details, json);
    json.writeStringField("id", id);
    json.writeEndObject();
  }

  private static void writeGrowth(Growth growth, JsonGenerator json) throws IOException {
    json.writeObjectFieldStart("growth");
    json.writeArrayFieldStart("holders");
    for (Growth.Holder row : growth.holders()) {
      writeRow(
          json,
          row.holder(),
          row.className(),
          Objects.requireNonNullElse(row.id(), ""),
          row.objectsBefore(),
          row.objectsAfter(),
          row.changeBytes());
    }
    json.writeEndArray();
    json.writeArrayFieldStart("classes");
    for (Growth.ClassChange row : growth.classes()) {
      writeRow(
          json,
          row.name(),
          row.objectsBefore(),
          row.objectsAfter(),
          row.shallowBytesBefore(),
          row.shallowBytesAfter());
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private void writeClasses(JsonGenerator json) throws IOException {
    Classes.Query all =
        new Classes.Query(null, Classes.Grouping.CLASS, Classes.Order.SHALLOW, ROWS);
    json.writeArrayFieldStart("classes");
    for (Classes.Row row : Classes.of(heap, all).classes()) {
      writeRow(
          json, row.name(), row.objects(), row.shallowBytes(), requireNonNull(row.retainedBytes()));
    }
    json.writeEndArray();
  }

  private void writeBox(Branch branch, int depth, JsonGenerator json) throws IOException {
    String className = branch.className();
    String kind =
        branch.title().startsWith("class ")
            ? "statics"
            : className.endsWith("[]")
                ? "array"
                : heap.opening.ownership().isApplication(className) ? "application" : "library";
    long own =
        branch.retainedBytes() - branch.children().stream().mapToLong(Branch::retainedBytes).sum();
    writeRow(
        json,
        depth,
        kind,
        branch.field(),
        branch.title(),
        requireNonNull(branch.id()),
        branch.objects() + branch.nested(),
        branch.shallowBytes(),
        own);
    for (Branch child : branch.children()) {
      writeBox(child, depth + 1, json);
    }
  }

  /** Names recur in every object, and so are numbered. */
  private static void writeObjects(Excerpt excerpt, JsonGenerator json) throws IOException {
    Numbering texts = new Numbering();
    json.writeArrayFieldStart("objects");
    for (Excerpt.Entry entry : excerpt.entries()) {
      Item item = entry.item();
      List<Integer> members = new ArrayList<>();
      for (Excerpt.Member member : entry.members()) {
        members.addAll(List.of(texts.of(member.name()), member.target(), texts.of(member.text())));
      }
      writeRow(
          json,
          item.id(),
          texts.of(item.title()),
          item.shallowBytes(),
          item.retainedBytes(),
          entry.size(),
          texts.of(entry.value()),
          entry.holder(),
          texts.of(entry.reference()),
          entry.skipped(),
          members);
    }
    json.writeEndArray();
    texts.writeTo("texts", json);
  }

  private static void writeRow(JsonGenerator json, Object... cells) throws IOException {
    json.writeStartArray();
    for (Object cell : cells) {
      HeapJson.write(cell instanceof String text ? Page.shown(text) : cell, json);
    }
    json.writeEndArray();
  }
}
