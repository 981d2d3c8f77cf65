package dev.borescope.internal.report;

import static dev.borescope.internal.report.TestProfile.java;
import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelQuery;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Profile;
import dev.borescope.internal.model.Profiles;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.SampleSink;
import dev.borescope.internal.model.ThreadIdentity;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** The timeline and the selection, which every figure follows and the address keeps. */
class SelectionPageTest extends InBrowsers {
  @Test
  void aRangeOrAThreadFiltersEveryViewOfEveryKind() throws IOException {
    openOnKind(new Incident().profile(Kind.CPU));
    assertThat(rows("methods")).startsWith("Tax.rate shop 66.7% 2 s 66.7% 2 s");

    along("#overview", 0.05, 0).clickAndHold().perform();
    along("#overview", 0.35, 0).release().perform();
    assertThat(rows("methods")).startsWith("Cart.add shop 100.0% 1 s 100.0% 1 s").hasSize(2);
    assertThat(rows("lines")).containsExactly("Cart.java:1 Cart.add 100.0% 1 s");
    assertThat(rows("calls")).containsExactly("Shop.serve(\"cart\") 1 s");

    find("#clear").click();
    selectRange("5", "6");
    control("kind-wall").click();
    assertThat(rows("by-state"))
        .containsExactlyInAnyOrder("blocked on a monitor 50.0% 1 s", "running 50.0% 1 s");
    find(".lane-name", "worker-1").sendKeys(Keys.ENTER);
    assertThat(rows("by-state")).containsExactly("blocked on a monitor 100.0% 1 s");
    press("4");
    assertThat(rows("methods")).startsWith("Ledger.post shop 100.0% 1 s 100.0% 1 s");

    press(Keys.ESCAPE);
    assertThat(rows("methods")).startsWith("Ledger.post shop 100.0% 2 s 100.0% 2 s");
  }

  @Test
  void theHeadlineTheTabsAndTheAverageFollowTheSelection() throws IOException {
    openOnKind(new Incident().profile(Kind.CPU));
    choose("threads", "worker-2");
    assertThat(text("#overview-scale")).isEqualTo("0.2 cores on average");

    selectRange("5", "6");
    assertThat(text("#headline")).isEqualTo("Selected: 1 s of CPU, 33.3% of all, in 1 s, 1 thread");
    assertThat(texts("#kinds button")).startsWith("CPU 1 s", "Wall 1 s", "Alloc 0 B", "Locks 0 ms");
    assertThat(text("#overview-scale")).isEqualTo("1 core on average");
    assertThat(text("#findings-scope")).isEqualTo("of the whole recording");
  }

  @Test
  void aRangeIsWhatWasTypedWhateverItWasBefore() throws IOException {
    openOnKind(new Incident().profile(Kind.CPU));
    selectRange("2", "4");
    selectRange("8", "10");
    assertThat(range()).isEqualTo("8 to 10");

    selectRange("6,5", "1.5s");
    assertThat(range()).isEqualTo("1.5 to 6.5");
  }

  @Test
  void aReloadOrALinkKeepsTheViewAndBackUndoesAStep() throws IOException {
    openOnKind(new Incident().profile(Kind.CPU));
    control("kind-wall").click();
    selectRange("5", "6");
    show("methods");
    control("sort-Method").click();
    find("#theme").click();
    String whole = text("body");
    choose("by-state", "running");
    press("i");
    assertThat(rows("methods")).noneMatch(row -> row.contains("Ledger"));
    String narrowed = text("body");
    String theme = find("html").getDomAttribute("data-theme");

    for (int step = 0; step < 4; step++) {
      back();
    }
    assertThat(text("body")).isEqualTo(whole);
    choose("by-state", "running");
    press("i");
    show("methods");
    load(browser.getCurrentUrl());
    assertThat(text("body")).isEqualTo(narrowed);
    assertThat(range()).isEqualTo("5 to 6");
    assertThat(find("#inverted").isSelected()).isTrue();
    assertThat(find("html").getDomAttribute("data-theme")).isEqualTo(theme);
  }

  @Test
  void anAddressThatMakesNoSenseShowsTheWholeRecording() throws IOException {
    openOnKind(new Incident().profile(Kind.CPU));
    load(
        page().toUri()
            + "#kind=x&view=x&threads=99&range=9_x&zoom=zz.-1&method=x&line=x&transform=drop:x&call=-1"
            + "&request=7&finding=99&shown=1e99_1e999&sort.methods=x&where.=&pool=x");

    assertThat(rows("methods")).startsWith("Tax.rate shop 66.7% 2 s 66.7% 2 s");
  }

  @Test
  void choosingAThreadMovesNothingAndClearLeavesNoTrace() throws IOException {
    Incident incident = new Incident();
    String pool = "http-nio-127.0.0.1-auto-1-exec-";
    for (int thread = 1; thread <= 12; thread++) {
      incident.last(Kind.WALL, pool + thread, "shop.Cart.add", "running", 0, 100L * thread);
    }
    openOnKind(incident.profile(Kind.WALL));
    String whole = text("body");
    assertThat(rows("threads")).contains(pool + "12 9.4% 1.2 s");
    show("flame");
    WebElement name = find(".member .lane-name");
    String key = name.getDomAttribute("data-key");
    int top = name.getLocation().getY();
    name.click();
    assertThat(control(key).getLocation().getY()).isEqualTo(top);

    selectRange("0", "0.5");
    pointAt(0.5, 2).click().perform();
    press("z", "/", "add", Keys.TAB);
    browser.executeScript("document.getElementById('tracks').scrollTop = 999");
    find("#clear").click();
    assertThat(text("body")).isEqualTo(whole);
    assertThat(browser.getCurrentUrl()).endsWith("#kind=wall&view=flame");
    assertThat(find("#tracks").getDomProperty("scrollTop")).isEqualTo("0");
  }

  @Test
  void liveMemoryIsThatAtTheEndOfTheRange() throws IOException {
    openOnKind(new Incident().profile(Kind.LIVE));
    assertThat(rows("methods")).startsWith("Cart.add shop 100.0% 100 MB 100.0% 100 MB");

    selectRange("5", "6");
    assertThat(rows("methods")).startsWith("Cart.add shop 100.0% 300 MB 100.0% 300 MB");
  }

  @Test
  void anAllocationProfileIsInBytesAndFiltersByClass() throws IOException {
    Profile profile = new Profiles().of(Kind.ALLOC);
    int add = profile.stacks().add(List.of(java("shop.Cart.add")));
    int pay = profile.stacks().add(List.of(java("shop.Cart.pay")));
    profile.add(add, profile.addGroup("main", "byte[]"), 3, 3_000_000);
    profile.add(pay, profile.addGroup("main", "<b>Item"), 50, 1_000_000);
    openOnKind(profile);
    assertThat(rows("by-class")).endsWith("<b>Item 50 20 kB 25.0% 1 MB");

    choose("by-class", "<b>Item");
    assertThat(rows("methods")).containsExactly("Cart.pay shop 100.0% 1 MB 100.0% 1 MB");
  }

  @Test
  void aSlowCallIsPickedOnlyWhileTheViewsAreOfIt() throws IOException {
    openOnKind(new Incident().profile(Kind.CPU));
    show("calls");
    assertThat(texts("[aria-selected=true]")).isEmpty();

    find(".finding > button", "slowest traced call").sendKeys(Keys.ENTER);
    assertThat(texts("[aria-selected=true]")).hasSize(1);
    assertThat(text(".story"))
        .contains("shop.Shop.serve(" + Incident.MARKUP + ") took 2.2 s", "lock on shop.Ledger");
    assertThat(range()).isEqualTo("4.9 to 7.1");

    find(".story h3", "Blocked").findElement(By.tagName("button")).click();
    assertThat(text("#status")).startsWith("all: 100.0% (2 s)");
    assertThat(framesAt(0.5)).endsWith("shop.Ledger.post");
    assertThat(browser.executeScript("return document.images.length")).isEqualTo(0L);
  }

  @Test
  void aLocksFindingLeadsToTheWaiterAndItsEvidenceToTheHolder() throws IOException {
    Incident incident = new Incident();
    for (String thread : List.of("a", "b", "c")) {
      incident.last(Kind.LOCKS, thread, "shop.Rates.get", "shop.Rates", 0, 8000);
    }
    incident.last(Kind.HOLDERS, "d", "shop.Rates.fetch", "shop.Rates", 0, 8000);
    open(incident.profile(Kind.CPU));
    find(".finding > button", "for a lock on shop.Rates").click();
    assertThat(text("#kinds [aria-pressed=true]")).isEqualTo("Locks 24 s");
    assertThat(framesAt(0.5)).endsWith("shop.Rates.get");

    find(".finding a", "Rates.fetch").sendKeys(Keys.ENTER);
    assertThat(text("#kinds [aria-pressed=true]")).isEqualTo("Holders 8 s");
    assertThat(framesAt(0.5)).endsWith("shop.Rates.fetch");
  }

  @Test
  void timedMethodsSortByAnyFigureAndLeadToTheirFrames() throws IOException {
    Incident incident = new Incident();
    incident.timed("shop.Cart.add", 1000, 5);
    incident.timed("shop.Tax.rate", 2, 900);
    incident.timed("shop.Ledger.post", 100, 20);
    openOnKind(incident.profile(Kind.TIME));
    assertThat(rows("timed").stream().map(it -> it.split(" ", 2)[0]))
        .containsExactly("shop.Cart.add", "shop.Ledger.post", "shop.Tax.rate");
    assertThat(text("#timed-table .caption")).endsWith("do not follow the selection");

    control("sort-p99").sendKeys(Keys.ENTER);
    press(Keys.TAB, Keys.TAB, Keys.DOWN, Keys.UP, Keys.ENTER);
    assertThat(text("#inspector h2")).contains("Tax.rate");
    assertThat(find("#flame").isDisplayed()).isTrue();
  }

  @Test
  void theTimelineHasCallsPausesSafepointsMemoryAndCpu() throws IOException {
    Incident incident = new Incident();
    incident.addVitals();
    open(new HtmlReport(incident.profile(Kind.CPU))::writeTo, "#kind=cpu&tall=1");
    along("#pauses-track", 0.85, 0).perform();
    assertThat(text("#tooltip")).contains("G1 full collection, for <b>: 1 pause, 1 s");
    along("#pauses-track", 0.31, 0).perform();
    assertThat(text("#tooltip")).contains("Safepoint for ThreadDump: 1 pause, 200 ms");
    selectRange("2", "4");
    assertThat(texts("#jvm .head"))
        .containsExactly(
            "Process CPU 0.5 cores on average",
            "Process memory heap \u2264 40 MB",
            "JVM pauses 200 ms in all");

    String track = "#lanes .track:has([title='worker-1']) canvas";
    along(track, 0.6, 11).perform();
    assertThat(text("#tooltip")).contains(Incident.MARKUP + ") took 2.2 s");
    along(track, 0.15, 11).click().perform();
    assertThat(rows("methods")).startsWith("Cart.add shop 100.0% 1 s 100.0% 1 s");
    press("z");
    along("#overview", 0.5, 0).perform();
    assertThat(text("#tooltip")).matches("1\\.(49.|50.) s, .*");
  }

  @Test
  void kindsThatOnlyAFileDescribesAreShownByShapeAndUnit() throws IOException {
    openOnKind(
        new NewKinds(new LabelQuery(Map.of(), "peer", false)).incident.profile(NewKinds.QUERIES));
    assertThat(rows("by-" + NewKinds.QUERIES.labelKey()))
        .startsWith("select <b> 30 20 ms 75.0% 600 ms");
    assertThat(rows("by-peer"))
        .containsExactly("(none) 30 20 ms 75.0% 600 ms", "db1 10 20 ms 25.0% 200 ms");
    assertThat(control("view-flame").isEnabled()).isFalse();
    assertThat(text("#overview-scale")).isEqualTo("0.08 threads on average");

    control("kind-thrown").click();
    show("flame");
    assertThat(text("#overview-scale")).isEqualTo("4 a second on average");
    pointAt(0.5, 1).perform();
    assertThat(text("#status")).startsWith("shop.Job.run: 100.0% (40)");
    control("kind-phase").click();
    assertThat(texts("#time-legend li")).startsWith("parsing", "saving");
    control("kind-file").click();
    selectRange("5", "6");
    assertThat(rows("methods")).startsWith("Job.run shop 100.0% 40 MB 100.0% 40 MB");
  }

  @Test
  void namesakesHaveRowsOfTheirOwnAndACrowdIsFolded() throws IOException {
    Incident incident = new Incident();
    SampleSink sink = new SampleSink(incident.profiles, Incident.FILE);
    int stack = incident.profiles.stacks().add(List.of(java("shop.Cart.add")));
    long start = incident.profile(Kind.ALLOC).sources().get(0).startNanos();
    for (int id = 1; id <= 100_002; id++) {
      String name = id <= 2 ? "twin" : id % 2 == 0 ? ThreadIdentity.UNNAMED : "request-" + id;
      ThreadIdentity thread = new ThreadIdentity(name, id, id <= 2 ? id : 0, id > 2);
      sink.add(new Sample(Kind.ALLOC, start + id * 50_000L, thread, stack, LabelSet.EMPTY, 1, 8));
      if (id == 500) {
        incident.call(
            incident.timeline.lane(Incident.FILE, thread), "shop.Shop.slow", "", 0, 0, 900);
      }
    }
    openOnKind(incident.profile(Kind.ALLOC));
    assertThat(find("#data").getDomProperty("textContent")).hasSizeLessThan(30_000);
    assertThat(rows("threads").stream().map(it -> it.replaceAll(" <?[\\d.]+%.*", "")))
        .contains(
            "twin #1",
            "twin #2",
            "(unnamed) #500",
            "(unnamed) (virtual threads)",
            "request-* (virtual threads)")
        .hasSizeLessThan(15);
  }

  /** The incident starts at 22:13:20 UTC, and the browser is in the machine's zone. */
  @Test
  void thePageKeepsTheZoneOfItsWriter() throws IOException {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kolkata"));
    try {
      openOnKind(new Incident().profile(Kind.CPU));
    } finally {
      TimeZone.setDefault(before);
    }

    along("#overview", 0.55, 0).perform();
    assertThat(text("#tooltip"))
        .containsPattern("2023-11-15 03:43:25\\.\\d{3} IST \\(UTC\\+05:30\\)");
    assertThat(browser.getPageSource())
        .contains("2023-11-15 03:43:20 IST (UTC+05:30)", "at 2023-11-15 03:43:24.900 IST");
  }
}
