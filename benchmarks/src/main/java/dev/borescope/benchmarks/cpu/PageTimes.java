package dev.borescope.benchmarks.cpu;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Times a page in a new headless Chromium, each step up to the frame that shows its result. */
final class PageTimes {
  private static final String TIMED =
      """
      const done = arguments[0];
      const part = (id) => document.getElementById(id);
      const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
      const painted = () => new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
      (async () => {
        while (document.body.ariaBusy === "true") await painted();
        let start = performance.now();
        %s;
        await painted();
        done(performance.now() - start);
      })();
      """;

  private static final String ZOOM =
      """
      const { left, top, width } = part("flame").getBoundingClientRect();
      const where = { clientX: left + width / 2, clientY: top + 19 * %d.5 };
      part("flame").dispatchEvent(new MouseEvent("click", where));
      if (part("reset").hidden) throw new Error("the click missed")
      """;

  private static final String TYPE =
      "part('%s').value = '%s'; part('%1$s').dispatchEvent(new Event('input', {bubbles: true}));";
  private static final String RANGE =
      TYPE.formatted("from", "300")
          + "part('from').dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', bubbles: true}))";

  private PageTimes() {}

  /** In milliseconds, by step. */
  static Map<String, Double> of(Path page) {
    boolean isRoot = "root".equals(System.getProperty("user.name"));
    ChromeDriver browser =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(new File("/usr/bin/chromedriver"))
                .build(),
            new ChromeOptions()
                .setBinary("/usr/bin/chromium")
                .addArguments(isRoot ? List.of("--no-sandbox") : List.of())
                .addArguments("--headless", "--disable-dev-shm-usage", "--window-size=1440,1200")
                .addArguments("--disable-background-networking", "--disable-component-update"));
    try {
      // A browser that has just started is still busy with itself.
      browser.executeAsyncScript("setTimeout(arguments[0], 2000)");
      browser.get(page.toUri().toString());
      Map<String, Double> times = new LinkedHashMap<>();
      times.put("Page opens, ms", time(browser, "start = 0"));
      time(browser, "if (part('fold').checked) press('l')");
      for (int depth : new int[] {2, 8, 14, 20}) {
        times.merge("Slowest of four zooms, ms", time(browser, ZOOM.formatted(depth)), Math::max);
        times.merge("Slowest zoom back out, ms", time(browser, "press('Escape')"), Math::max);
      }
      times.put("Search, ms", time(browser, TYPE.formatted("search", "Attr.")));
      time(browser, "part('clear').click()");
      times.put("Select a range, ms", time(browser, RANGE));
      times.put(
          "Select a thread, ms",
          time(browser, "part('lanes').querySelector('.lane-name').click()"));
      times.put("Clear, ms", time(browser, "part('clear').click()"));
      times.put("Fold libraries, ms", time(browser, "press('l')"));
      time(browser, "press('l')");
      times.put("Invert, ms", time(browser, "press('i')"));
      return times;
    } finally {
      browser.quit();
    }
  }

  private static double time(ChromeDriver browser, String step) {
    return ((Number) requireNonNull(browser.executeAsyncScript(TIMED.formatted(step))))
        .doubleValue();
  }
}
