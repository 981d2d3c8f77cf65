package dev.borescope.internal.report;

import static dev.borescope.internal.report.TestProfile.function;
import static dev.borescope.internal.report.TestProfile.java;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The views of stacks: the graph, the tree, the tables, their transforms and the search. */
class GraphPageTest extends InBrowsers {
  @Test
  void aTableCountsRecursionOnceAndSortsAndFilters() throws IOException {
    openOnKind(shop());
    assertThat(rows("methods")).startsWith("Cart.add shop 40.0% 4 s 60.0% 6 s");

    control("sort-Total").click();
    assertThat(rows("methods").get(0)).endsWith("0.0% 0 ms 90.0% 9 s");
    control("sort-Total").click();
    assertThat(rows("methods").get(0)).endsWith("10.0% 1 s");
    find("#methods-table input").sendKeys("TAX");
    assertThat(rows("methods")).containsExactly("Tax.rate shop 30.0% 3 s 30.0% 3 s");
  }

  @Test
  void tooltipGivesTimesAndKinds() throws IOException {
    openOnKind(shop());
    pointAt(0.3, 3).perform();

    assertThat(text("#tooltip"))
        .contains("shop.Cart.add", "Cart.java", "Total 60.0% (6 s)", "Self 30.0% (3 s)")
        .contains("compiled by C2, 50.0%", "inlined, 50.0%");
  }

  @Test
  void clickZoomsAndEscapeResets() throws IOException {
    openOnKind(shop());
    pointAt(0.8, 3).click().perform();
    assertThat(framesAt(0.05)).endsWith("shop.Tax.rate");
    assertThat(rows("methods")).containsExactly("Tax.rate shop 30.0% 3 s 30.0% 3 s");

    press(Keys.ESCAPE);
    assertThat(rows("methods")).hasSize(7);
  }

  @Test
  void searchShowsItsShareAndRepaints() throws IOException {
    openOnKind(shop());
    Object before = picture();
    press("/", "CART.");
    assertThat(text("#matched")).isEqualTo("Matched 60.0% of the total (6 s)");
    assertThat(picture()).isNotEqualTo(before);

    press(Keys.ESCAPE, "/", "/memcpy|rate$/");
    assertThat(text("#matched")).startsWith("Matched 50.0%");
    press(Keys.ENTER);
    assertThat(text("#inspector h2")).contains("Tax.rate");
    press("/", "/(/");
    assertThat(text("#hits")).isEqualTo("Not a valid regular expression");
  }

  @Test
  void searchBringsALineAtTheEndOfTheDeepestStackIntoView() throws IOException {
    List<Frame> stack = new ArrayList<>(Collections.nCopies(2_047, java("a.A.recurse")));
    stack.add(java("a.Database.column", 49, FrameKind.C2));
    openOnKind(
        new TestProfile()
            .add("main", 1, stack)
            .add(99, java("a.Database.other", 490, FrameKind.C2))
            .build());
    press("/", "Database.java:49");
    assertThat(texts("#hits li")).containsExactly("line Database.column(Database.java:49)");

    press(Keys.ENTER);
    assertThat(framesAt(0.5)).endsWith("a.Database.column");
    assertThat(text("#inspector .picked")).isEqualTo("1.0% Database.java:49");
  }

  @Test
  void choosingAMethodShowsItsLinesCallersAndCallees() throws IOException {
    openOnKind(shop());
    choose("methods", "Cart.add");

    assertThat(text("#inspector"))
        .endsWith("Lines 60.0% Cart.java:1 Called by 60.0% Main.main Calls 20.0% memcpy");
  }

  @Test
  void transformsFocusMergeDropAndCollapse() throws IOException {
    openOnKind(shop());
    assertThat(framesAt(0.15))
        .endsWith(
            "java.lang.Thread.run", "shop.Main.main", "shop.Cart.add", "shop.Cart.add", "memcpy")
        .hasSize(6);
    pointAt(0.3, 3).perform();
    press("r");
    assertThat(framesAt(0.2)).endsWith("shop.Main.main", "shop.Cart.add", "memcpy");

    pointAt(0.3, 2).perform();
    press("m");
    assertThat(framesAt(0.9)).containsExactly("all", "java.lang.Thread.run", "shop.Tax.rate");

    choose("methods", "memcpy");
    control("drop").click();
    assertThat(rows("methods")).startsWith("Cart.add shop 50.0% 4 s 50.0% 4 s");
    assertThat(text("#headline")).isEqualTo("Selected: 8 s of CPU, 80.0% of all");

    choose("methods", "Tax.rate");
    control("focus").click();
    assertThat(rows("methods")).containsExactly("Tax.rate shop 100.0% 3 s 100.0% 3 s");
    assertThat(texts("#chips li span"))
        .containsExactly("Cart.add", "Main.main", "memcpy", "Tax.rate");
    find("#clear").click();
    assertThat(rows("methods")).hasSize(7);
  }

  @Test
  void aFindingOpensOnTheApplicationsFrameAndLibrariesUnfold() throws IOException {
    List<Frame> stack = new ArrayList<>(List.of(java("java.lang.Thread.run")));
    IntStream.range(0, 40).forEach(it -> stack.add(java("org.apache.catalina.Valve" + it + ".go")));
    stack.addAll(List.of(java("shop.Servlet.get"), java("org.slf4j.Logger.time")));
    stack.addAll(List.of(java("shop.Tax.rate", 7, FrameKind.C2), java("java.util.TreeMap.get")));
    stack.add(java("java.util.TreeMap.compare"));
    open(new TestProfile().add("exec-1", 200, stack).build());

    assertThat(text(".finding.followed")).startsWith("Tax.rate uses 100% of the CPU time.");
    assertThat(framesAt(0.5))
        .containsExactly("all", "shop.Servlet.get", "shop.Tax.rate", "java.util.TreeMap.get");
    assertThat(isOnScreen(find("#inspector .picked", "Tax.java:7"))).isTrue();

    press("l");
    assertThat(framesAt(0.5)).contains("org.slf4j.Logger.time", "shop.Tax.rate");
  }

  @Test
  void hotLinesShowTheirSourceAndNoOtherEntersThePage() throws IOException {
    Path file = Files.createDirectories(directory.resolve("src/shop")).resolve("Tax.java");
    String text =
        "package shop;\r\nString key = \"sesame\";\r\n\r\n\r\n\r\n\r\n\tif (a<b) sum();\r\n}";
    Files.writeString(file, text);
    HtmlReport report =
        new HtmlReport(new TestProfile().add(200, java("shop.Tax.rate", 7, FrameKind.C2)).build());
    assertThat(report.addSource(List.of(directory))).isEmpty();
    open(report::writeTo, "");

    assertThat(text("#inspector .source .picked")).isEqualTo("100.0% 7 if (a<b) sum();");
    assertThat(rows("lines")).singleElement().asString().contains("if (a<b) sum();");
    assertThat(Files.readString(page())).doesNotContain("sesame");

    Files.writeString(file, "package shop;");
    assertThat(report.addSource(List.of(directory)))
        .singleElement()
        .asString()
        .contains("not that which ran");
  }

  @Test
  void arrowsWalkTheGraphAndEnterZoomsAndANameIsCopied() throws IOException {
    openOnKind(shop());
    find("#flame").sendKeys(Keys.DOWN, Keys.DOWN, Keys.DOWN, Keys.RIGHT);
    assertThat(text("#status")).startsWith("shop.Tax.rate: 30.0% (3 s) in total");

    press(Keys.ENTER, "c");
    assertThat(rows("methods")).hasSize(1);
    press("/");
    pressWithControl("v");
    assertThat(find("#search").getDomProperty("value")).isEqualTo("shop.Tax.rate");
  }

  @Test
  void invertedTheGraphStartsFromWhereTheTimeWasSpent() throws IOException {
    openOnKind(shop());
    press("i");
    pointAt(0.2, 1).perform();
    assertThat(text("#tooltip")).contains("shop.Cart.add", "Self 40.0% (4 s)");
    pointAt(0.1, 2).perform();
    assertThat(text("#status")).isEqualTo("shop.Main.main: 30.0% (3 s)");
  }

  @Test
  void theCallTreeOpensOnTheHotPathAndFollowsTheKeys() throws IOException {
    openOnKind(shop());
    show("tree");
    assertThat(texts(".branch")).anyMatch(row -> row.endsWith("memcpy"));

    find("#tree").sendKeys(Keys.DOWN, Keys.DOWN, Keys.DOWN, Keys.LEFT, Keys.DOWN);
    assertThat(texts(".branch")).noneMatch(row -> row.endsWith("memcpy"));
    assertThat(text(".branch.selected")).startsWith("30.0% 3 s").endsWith("shop.Tax.rate");
    press(Keys.ENTER);
    assertThat(rows("methods")).containsExactly("Tax.rate shop 30.0% 3 s 30.0% 3 s");
  }

  @Test
  void theThemeRepaintsTheGraph() throws IOException {
    openOnKind(shop());
    Object before = picture();
    find("#theme").click();

    assertThat(picture()).isNotEqualTo(before);
  }

  @Test
  void namesStayText() throws IOException {
    String name = "</script></title><!--<img src=x onerror=alert(1)>&amp;{{data}}$1\"";
    openOnKind(
        new TestProfile()
            .add(name, 1, List.of(Frame.broken(name), java("a.A." + name + "\u202e")))
            .build(name, 1, false, List.of(name)));

    assertThat(browser.getTitle()).startsWith(name);
    for (String part : List.of("h1", "#warnings", "#inspector", "#facts", "#sources")) {
      assertThat(text(part)).contains(name);
    }
    assertThat(rows("methods").get(0)).contains(name + "\\u202e");
    assertThat(rows("threads").get(0)).contains(name);
    assertThat(browser.executeScript("return document.images.length")).isEqualTo(0L);
  }

  @Test
  void theTitleIsTheJarsNameAndALineBreakIsOneSign() throws IOException {
    openOnKind(
        new TestProfile()
            .add("two\nlines", 1, List.of(java("a.A.run")))
            .build("/opt/shop/bookshop.jar", 1, false, List.of()));

    assertThat(browser.getTitle()).isEqualTo("bookshop.jar");
    assertThat(rows("threads")).containsExactly("two\u21b5lines 100.0% 10 ms");
  }

  @Test
  void anEmptyProfileSaysSo() throws IOException {
    open(new TestProfile().build());

    assertThat(text("#status")).isEqualTo("No samples.");
  }

  @Test
  void aComparisonHasBeforeAndAfterAndShowsWhatIsGone() throws IOException {
    Frame main = java("shop.Main.main");
    String markup = "shop.Tax.<img src=x>";
    Profile before =
        new TestProfile()
            .add(500, main, java("shop.Cart.add"))
            .add(500, main, java(markup))
            .build();
    Profile after = new TestProfile().add(1010, main, java("shop.Cart.add")).build();
    open(new DiffPage(new Diff(before, after, false))::writeTo, "");

    assertThat(text(".finding.followed")).startsWith("Cart.add grew by 5.1 s (+51.0%).");
    pointAt(0.9, 2).perform();
    assertThat(text("#tooltip")).contains("add", "5 s before, 10.1 s after: +51.0%");
    pointAt(0.9, 1).perform();
    assertThat(text("#tooltip")).contains("~+1.0%", "within sampling noise");
    assertThat(rows("methods"))
        .startsWith(
            "Cart.add shop 5 s 10.1 s +51.0% 5 s 10.1 s +51.0%",
            "Tax.<img src=x> shop 5 s 0 ms -50.0% 5 s 0 ms -50.0%");

    control("finding-2").click();
    pointAt(0.9, 2).perform();
    assertThat(text("#tooltip")).contains(markup, "5 s before, 0 ms after");
  }

  @Test
  void whatHasNoEarlierTotalIsJustNew() throws IOException {
    Profile after =
        new TestProfile().add(1010, java("shop.Main.main"), java("shop.Cart.add")).build();
    open(new DiffPage(new Diff(new TestProfile().build(), after, false))::writeTo, "");

    pointAt(0.9, 2).perform();
    assertThat(text("#tooltip")).contains("10.1 s after: new").doesNotContain("earlier total");
  }

  /** From the left: the compiler thread's 10%, then Cart.add's 60% and Tax.rate's 30%. */
  private static Profile shop() {
    Frame run = java("java.lang.Thread.run");
    Frame main = java("shop.Main.main");
    Frame add = java("shop.Cart.add");
    Frame inlinedAdd = java("shop.Cart.add", 7, FrameKind.INLINED);
    return new TestProfile()
        .add("worker-1", 300, List.of(run, main, add))
        .add("worker-1", 100, List.of(run, main, inlinedAdd, add))
        .add("worker-1", 200, List.of(run, main, inlinedAdd, add, function("memcpy")))
        .add("worker-2", 300, List.of(run, main, java("shop.Tax.rate")))
        .add("C2", 100, List.of(Frame.thread("C2"), function("compile")))
        .build();
  }
}
