package dev.borescope.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.borescope.internal.model.Profile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Runs a class's tests in each browser, and gives them a reader's hands and eyes. */
@ParameterizedClass(name = "{0}")
@EnumSource(Browser.class)
abstract class InBrowsers {
  private static final int ROW_HEIGHT = 19;

  private static final String WATCH =
      """
      const done = arguments[0];
      window.faults = [];
      addEventListener("error", (it) => faults.push(it.message + " " + it.error?.stack));
      addEventListener("securitypolicyviolation", (it) => faults.push(it.violatedDirective));
      const wait = () => document.body.ariaBusy === "false"
        ? requestAnimationFrame(() => requestAnimationFrame(() => done()))
        : setTimeout(wait, 5);
      wait();
      """;

  /** Whether an element's middle is what the reader sees there. */
  private static final String IS_SEEN =
      """
      const { left, top, width, height } = arguments[0].getBoundingClientRect();
      return arguments[0].contains(document.elementFromPoint(left + width / 2, top + height / 2));
      """;

  @Parameter Browser kind;
  @TempDir Path directory;
  RemoteWebDriver browser;

  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  @BeforeEach
  void takeBrowser() {
    browser = kind.driver();
  }

  @AfterEach
  void nothingFailedOrBrokeThePolicy() {
    if (browser != null) {
      assertThat((List<?>) browser.executeScript("return window.faults ?? []")).isEmpty();
    }
    // Only Chromium tells what went wrong while the page loaded.
    if (browser instanceof ChromeDriver) {
      assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    }
  }

  /** As the page opens by itself. */
  void open(Profile profile) throws IOException {
    open(new HtmlReport(profile)::writeTo, "");
  }

  /** With the whole of that kind on show. */
  void openOnKind(Profile profile) throws IOException {
    open(new HtmlReport(profile)::writeTo, "#kind=" + profile.kind().id());
  }

  void open(Content content, String view) throws IOException {
    try (OutputStream out = Files.newOutputStream(page())) {
      content.writeTo(out);
    }
    load(page().toUri() + view);
  }

  Path page() {
    return directory.resolve("page.html");
  }

  void load(String address) {
    assertThat((List<?>) browser.executeScript("return window.faults ?? []")).isEmpty();
    browser.get("about:blank");
    browser.get(address);
    browser.executeAsyncScript(WATCH);
  }

  void back() {
    browser.executeAsyncScript(
        "addEventListener('hashchange', () => arguments[0](), { once: true }); history.back()");
  }

  WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  /** The first of them that is shown and has some text. */
  WebElement find(String selector, String text) {
    Object found =
        browser.executeScript(
            """
            return [...document.querySelectorAll(arguments[0])]
              .find((it) => it.checkVisibility() && it.textContent.includes(arguments[1]))
            """,
            selector,
            text);
    assertThat(found).as("%s in %s", text, texts(selector)).isNotNull();
    return (WebElement) found;
  }

  WebElement control(String key) {
    return find("[data-key='" + key + "']");
  }

  String text(String selector) {
    return String.join("\n", texts(selector));
  }

  /** Of those that are shown, each on one line. */
  List<String> texts(String selector) {
    List<?> texts =
        (List<?>)
            browser.executeScript(
                """
                return [...document.querySelectorAll(arguments[0])]
                  .filter((it) => it.checkVisibility())
                  .map((it) => it.innerText.replace(/\\s+/g, " ").trim())
                """,
                selector);
    return texts.stream().map(String.class::cast).toList();
  }

  void show(String view) {
    control("view-" + view).click();
  }

  /** Shows a table, and returns its rows. */
  List<String> rows(String view) {
    show(view);
    return texts("#" + view + "-table .row");
  }

  void choose(String view, String row) {
    show(view);
    clickRow(view, row);
  }

  void clickRow(String table, String row) {
    find("#" + table + "-table .row", row).findElement(By.cssSelector("td:last-child")).click();
  }

  void selectRange(String from, String to) {
    find("#from").click();
    pressWithControl("a");
    press(from, Keys.TAB, to, Keys.ENTER);
  }

  void pressWithControl(String key) {
    new Actions(browser).keyDown(Keys.CONTROL).sendKeys(key).keyUp(Keys.CONTROL).perform();
  }

  String range() {
    return find("#from").getDomProperty("value") + " to " + find("#to").getDomProperty("value");
  }

  boolean isOnScreen(WebElement element) {
    return (Boolean) browser.executeScript(IS_SEEN, element);
  }

  /** The frames that the graph has on the screen at a part of its width, from the top down. */
  List<String> framesAt(double across) {
    List<?> lines =
        (List<?>)
            browser.executeScript(
                """
                const flame = document.getElementById("flame");
                const { left, top, bottom, width } = flame.getBoundingClientRect();
                const lines = [];
                for (let clientY = top + 9; clientY < Math.min(bottom, innerHeight); clientY += 19) {
                  const at = { clientX: left + arguments[0] * width, clientY };
                  flame.dispatchEvent(new MouseEvent("mousemove", at));
                  lines.push(document.querySelector("#tooltip b")?.textContent);
                }
                flame.dispatchEvent(new MouseEvent("mouseleave"));
                return lines.filter(Boolean);
                """,
                across);
    return lines.stream().map(String.class::cast).toList();
  }

  Object picture() {
    return browser.executeScript("return document.getElementById('flame').toDataURL()");
  }

  void press(CharSequence... keys) {
    new Actions(browser).sendKeys(keys).perform();
  }

  Actions along(String selector, double across, int belowMiddle) {
    WebElement track = find(selector);
    int x = (int) ((across - 0.5) * track.getSize().getWidth());
    return new Actions(browser, Duration.ZERO).moveToElement(track, x, belowMiddle);
  }

  Actions pointAt(double across, int depth) {
    int height = find("#flame").getSize().getHeight();
    return along("#flame", across, depth * ROW_HEIGHT + ROW_HEIGHT / 2 - height / 2);
  }
}
