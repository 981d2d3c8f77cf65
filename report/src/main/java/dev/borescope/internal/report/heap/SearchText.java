package dev.borescope.internal.report.heap;

import static dev.borescope.internal.report.heap.Lines.named;
import static dev.borescope.internal.report.text.Text.number;

import dev.borescope.internal.heap.analysis.Instances;
import dev.borescope.internal.heap.analysis.Item;
import dev.borescope.internal.heap.analysis.TextSearch;
import dev.borescope.internal.report.text.Text;
import java.util.ArrayList;
import java.util.List;

/** A class's objects, and the strings that a search found, as text. */
public final class SearchText {
  private SearchText() {}

  public static String instances(Instances found) {
    Lines lines = new Lines();
    lines.add(
        Text.count(found.objects(), "reachable instance")
            + " of "
            + found.className()
            + (found.objects() == 0 ? "" : ", " + Text.size(found.shallowBytes()) + " shallow"));
    List<List<String>> rows = new ArrayList<>();
    for (Instances.Row row : found.instances()) {
      Item item = row.object();
      String title = item.title().equals(found.className()) ? "" : item.title() + ", ";
      String size = row.size() == null ? "" : "size " + number(row.size()) + ", ";
      rows.add(
          List.of(
              Text.size(item.retainedBytes()),
              Text.size(item.shallowBytes()),
              item.id(),
              title + size + "held by " + row.holder()));
      if (row.value() != null) {
        rows.add(List.of("", "", "", "  " + row.value()));
      }
    }
    lines.table(List.of("retained", "shallow", "id", ""), rows, row -> row);
    lines.more("  ", found.objects() - found.instances().size());
    if (found.subclassObjects() > 0) {
      lines.gap(
          "Its subclasses have "
              + Text.count(found.subclassObjects(), "instance")
              + "; a + after its name lists those too.");
    }
    return lines.toString();
  }

  public static String matches(TextSearch search) {
    Lines lines = new Lines();
    lines.add(
        search.matchCount() == 0
            ? "No reachable string has that text."
            : "Found in " + Text.count(search.matchCount(), "reachable string") + ".");
    for (TextSearch.Match match : search.matches()) {
      boolean endsEarly = match.start() + match.text().length() < match.length();
      lines.gap((match.start() > 0 ? "...\"" : "\"") + match.text() + (endsEarly ? "\"..." : "\""));
      lines.add("  " + named(match.object()) + ", " + Text.count(match.length(), "character"));
      lines.add("  held by " + match.holder());
      match.referrers().forEach(referrer -> lines.add("  in " + ObjectsText.referrer(referrer)));
      long more = match.referrerCount() - match.referrers().size();
      if (more > 0) {
        lines.add("  and in " + number(more) + " more, which 'heap object' lists");
      }
    }
    return lines.more("", search.matchCount() - search.matches().size()).toString();
  }
}
