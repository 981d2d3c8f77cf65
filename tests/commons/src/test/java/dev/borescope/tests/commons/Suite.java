package dev.borescope.tests.commons;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs the tests of a package, and writes a line for each: its id, its status and the class of any
 * failure.
 *
 * <p>Usage: Suite PACKAGE FILE
 */
public final class Suite implements TestExecutionListener {
  /** It makes billions of calls, which take many minutes to trace. */
  private static final String ENDLESS = "testEstimateLargeN()";

  private final List<String> lines = new ArrayList<>();

  private Suite() {}

  public static void main(String[] arguments) throws IOException {
    Suite suite = new Suite();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectPackage(arguments[0]))
                .filters(
                    EngineFilter.includeEngines("junit-jupiter"),
                    ClassNameFilter.includeClassNamePatterns(".*Test"),
                    (PostDiscoveryFilter)
                        test -> FilterResult.includedIf(!test.getDisplayName().equals(ENDLESS)))
                .build(),
            suite);
    Files.write(Path.of(arguments[1]), suite.lines);
    // Some tests leave threads running.
    System.exit(0);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (test.isTest() || result.getThrowable().isPresent()) {
      String failure = result.getThrowable().map(it -> " " + it.getClass().getName()).orElse("");
      lines.add(test.getUniqueId() + " " + result.getStatus() + failure);
    }
  }
}
