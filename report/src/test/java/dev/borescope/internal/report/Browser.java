package dev.borescope.internal.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;
import org.openqa.selenium.remote.RemoteWebDriver;

/** A headless browser with a laptop's window. Each starts once, and ends with the tests' JVM. */
enum Browser {
  CHROMIUM("/usr/bin/chromium", "/usr/bin/chromedriver"),
  FIREFOX(
      "/usr/bin/firefox-esr",
      Objects.requireNonNullElse(System.getenv("BORESCOPE_GECKODRIVER"), "/usr/bin/geckodriver"));

  static final int WIDTH = 1366;
  static final int HEIGHT = 768;
  private static final Map<Browser, RemoteWebDriver> STARTED = new EnumMap<>(Browser.class);

  private final String program;
  private final String driver;

  Browser(String program, String driver) {
    this.program = program;
    this.driver = driver;
  }

  RemoteWebDriver driver() {
    if (!new File(program).canExecute() || !new File(driver).canExecute()) {
      String missing = "The page is not tested in " + program + ": install it and " + driver;
      assertThat(System.getenv("CI")).as(missing).isNotEqualTo("true");
      System.err.println(missing);
      abort(missing);
    }
    return STARTED.computeIfAbsent(this, Browser::start);
  }

  private RemoteWebDriver start() {
    RemoteWebDriver started = this == CHROMIUM ? chromium() : firefox();
    Runtime.getRuntime().addShutdownHook(new Thread(started::quit));
    started.manage().window().setSize(new Dimension(WIDTH, HEIGHT));
    // The window's own bars take some of that.
    long width = 2 * WIDTH - (Long) started.executeScript("return innerWidth");
    long height = 2 * HEIGHT - (Long) started.executeScript("return innerHeight");
    started.manage().window().setSize(new Dimension((int) width, (int) height));
    return started;
  }

  private RemoteWebDriver chromium() {
    boolean isRoot = "root".equals(System.getProperty("user.name"));
    return new ChromeDriver(
        new ChromeDriverService.Builder().usingDriverExecutable(new File(driver)).build(),
        new ChromeOptions()
            .setBinary(program)
            // Chromium's sandbox refuses to run as root, which containers often are.
            .addArguments(isRoot ? List.of("--no-sandbox") : List.of())
            .addArguments("--headless", "--disable-dev-shm-usage", "--no-first-run")
            .addArguments("--disable-background-networking", "--disable-component-update")
            .addArguments("--disable-sync", "--disable-quic"));
  }

  private RemoteWebDriver firefox() {
    return new FirefoxDriver(
        new GeckoDriverService.Builder()
            .usingDriverExecutable(new File(driver))
            .withEnvironment(Map.of("MOZ_HEADLESS_WIDTH", "1920", "MOZ_HEADLESS_HEIGHT", "1080"))
            .build(),
        new FirefoxOptions()
            .setBinary(program)
            .addArguments("--headless")
            // It then looks up no host, and so calls none of its maker's services.
            .addPreference("network.dns.disabled", true));
  }
}
