package dev.borescope.internal.agent;

import dev.borescope.internal.agent.core.MountEvents;
import dev.borescope.internal.agent.feed.DryRun;
import dev.borescope.internal.agent.feed.Recording;
import dev.borescope.internal.agent.feed.RecordingFiles;
import dev.borescope.internal.agent.hprof.HprofAgent;
import dev.borescope.internal.agent.platform.Linux;
import dev.borescope.internal.agent.platform.Messages;
import dev.borescope.internal.agent.platform.PlainName;
import dev.borescope.internal.agent.platform.RecordingFile;
import dev.borescope.internal.agent.platform.StartUp;
import dev.borescope.internal.agent.plugin.Plugin;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.options.values.RawPaths;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/**
 * Where the native library hands over, on the main thread, before the application's first class
 * loads. Everything reached from here delays the application's start, so it uses no lambda, method
 * reference, regex, {@code String.format}, logging or JMX.
 */
public final class Agent {
  private static final int WRONG_USAGE = 2;
  private static final int FIRST_RELEASE_WITH_VIRTUAL_THREADS = 21;

  static {
    PlainName.repairFilePermission();
  }

  private Agent() {}

  /** Called from {@code agent.c}. */
  static void start(byte[] optionText) {
    AgentOptions options;
    try {
      options = new AgentOptions(RawPaths.decode(optionText), Linux.pid());
      for (String agent : options.isDryRun() ? List.<String>of() : options.agents()) {
        Plugin.start(agent);
      }
    } catch (BadInputException e) {
      // The application has not begun, and a mistyped option is better found now than in an hour.
      Messages.print(String.valueOf(e.getMessage()));
      Runtime.getRuntime().halt(WRONG_USAGE);
      return;
    }
    if (options.records()) {
      StartUp.setInProgress(true);
      record(options);
      StartUp.setInProgress(false);
    }
  }

  /**
   * Called in its place for {@code cpu=light}, on a thread of its own, as the application begins.
   */
  static void startBesideMain(byte[] optionText) {
    AgentOptions options;
    try {
      options = new AgentOptions(RawPaths.decode(optionText), Linux.pid());
    } catch (BadInputException e) {
      // It is too late to halt without harm.
      Messages.print(e.getMessage() + "; the application runs on unrecorded");
      return;
    }
    record(options.withVirtualThreads());
  }

  /** Called in its place if the library's file is named {@code libhprof.so}. */
  static void startHprof(byte[] optionText) throws IOException {
    StartUp.setInProgress(true);
    try {
      HprofAgent.start(RawPaths.decode(optionText));
    } finally {
      StartUp.setInProgress(false);
    }
  }

  private static void record(AgentOptions options) {
    String wanted = options.output().at(Linux.pid(), System.currentTimeMillis());
    try {
      if (options.isDryRun()) {
        list(options, wanted);
      } else {
        record(options, wanted);
      }
    } catch (IOException e) {
      Messages.print(
          "cannot create "
              + wanted
              + " ("
              + e.getMessage()
              + "); the application runs on unrecorded, so give another output=");
    } catch (RuntimeException | Error e) {
      String cause =
          e instanceof BadInputException ? e.getMessage() : "the agent failed (" + e + ")";
      Messages.print(cause + "; the application runs on unrecorded");
    }
  }

  private static void record(AgentOptions options, String wanted) {
    RecordingFiles files = new RecordingFiles(options.output(), wanted, options.rotation());
    try {
      tellName(options, wanted, files);
      Recording.start(options, files, options.trace() == null ? -1 : files.openBox());
      if (StartUp.isInProgress()
          && Runtime.version().feature() >= FIRST_RELEASE_WITH_VIRTUAL_THREADS) {
        MountEvents.stopUnlessNeeded(options);
      }
    } catch (RuntimeException | Error e) {
      files.close();
      throw e;
    }
  }

  private static void list(AgentOptions options, String wanted) throws IOException {
    RecordingFile file = RecordingFile.create(wanted, Linux.pid());
    try {
      tellName(options, wanted, file);
      new DryRun(options, file).listAll();
    } catch (RuntimeException | Error e) {
      file.close();
      throw e;
    }
  }

  private static void tellName(AgentOptions options, String wanted, OutputStream file) {
    if (options.run().isEmpty() && !file.toString().equals(wanted)) {
      Messages.print(wanted + " exists; recording to " + file);
    }
  }
}
