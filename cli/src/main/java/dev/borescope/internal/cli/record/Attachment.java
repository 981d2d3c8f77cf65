package dev.borescope.internal.cli.record;

import static dev.borescope.internal.options.Option.OUTPUT;

import dev.borescope.internal.cli.attach.AgentConnection;
import dev.borescope.internal.cli.attach.BoxMirror;
import dev.borescope.internal.cli.attach.JvmFacts;
import dev.borescope.internal.cli.attach.RemoteBox;
import dev.borescope.internal.cli.attach.Target;
import dev.borescope.internal.cli.launch.AgentLibrary;
import dev.borescope.internal.cli.output.OutputFile;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.AgentOptions;
import dev.borescope.internal.recording.bore.BoreReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One recording of a running JVM, into a file or a series of them. */
final class Attachment {
  private final Target target;
  private final AgentOptions options;
  private final @Nullable Path output;
  private final long durationNanos;
  private boolean json;
  private @Nullable PrintedLines printed;

  Attachment(Target target, AgentOptions options, @Nullable Path output, long durationNanos) {
    this.target = target;
    this.options = options;
    this.output = output;
    this.durationNanos = durationNanos;
  }

  /** Leaves standard output to a summary in JSON, so a trace prints on standard error. */
  Attachment forJson(boolean isJson) {
    json = isJson;
    return this;
  }

  /** Returns the files. */
  List<Path> record() {
    RunOutput.warnOfForeignName(output);
    return options.rotation().isOn() ? recordRotating() : recordOnce();
  }

  private List<Path> recordOnce() {
    Path file = output == null ? unusedName(target.pid()) : nameNow(output);
    RunOutput.checkReplaceable(file);
    record(file);
    return List.of(file);
  }

  private List<Path> recordRotating() {
    Path pattern = output == null ? Path.of("borescope-" + target.pid() + ".bore") : output;
    Path first = nameNow(pattern);
    OutputFile.check(first);
    try (AgentConnection agent = connect();
        PrintedLines lines = options.trace() == null ? null : new PrintedLines(target, json);
        RotatingOutput out =
            new RotatingOutput(
                RunOutput.names(pattern, options.rotation()),
                target.pid(),
                options.rotation().maxBytes())) {
      printed = lines;
      if (options.trace() != null) {
        out.mirror(RemoteBox.map(target, agent));
      }
      follow(agent, "Recording", out);
      if (out.files().isEmpty()) {
        throw sentNothing();
      }
      return out.files();
    } catch (IOException e) {
      throw OutputFile.refused(first, OutputFile.reason(e));
    }
  }

  private Path nameNow(Path pattern) {
    return Path.of(
        RunOutput.names(pattern, options.rotation()).at(target.pid(), System.currentTimeMillis()));
  }

  private BadInputException sentNothing() {
    return new BadInputException("JVM " + target.pid() + " sent nothing; see if it still runs");
  }

  void runAgentsAlone() {
    try (AgentConnection agent = connect()) {
      follow(agent, "Running the agent in", OutputStream.nullOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What has arrived has a visible name, so that it can be found if we are killed. */
  private void record(Path file) {
    try (AgentConnection agent = connect();
        PrintedLines lines = options.trace() == null ? null : new PrintedLines(target, json)) {
      printed = lines;
      ByteBuffer box = options.trace() != null ? RemoteBox.map(target, agent) : null;
      Path partial =
          Files.createTempFile(OutputFile.directoryOf(file), "borescope-partial-", ".bore");
      try {
        receive(agent, box, partial, file);
      } catch (BadInputException e) {
        if (BoreReader.isRecording(partial)) {
          throw new BadInputException(e.getMessage() + "; " + partial + " has what arrived");
        }
        Files.deleteIfExists(partial);
        throw e;
      }
    } catch (IOException e) {
      throw OutputFile.refused(file, OutputFile.reason(e));
    }
  }

  private void receive(AgentConnection agent, @Nullable ByteBuffer box, Path partial, Path file) {
    try {
      try (FileChannel channel = FileChannel.open(partial, StandardOpenOption.WRITE);
          OutputStream out =
              box == null ? Channels.newOutputStream(channel) : new BoxMirror(box, channel)) {
        follow(agent, "Recording", out);
      }
      if (BoreReader.isRecording(partial)) {
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      } else {
        throw sentNothing();
      }
    } catch (IOException e) {
      throw OutputFile.refused(file, OutputFile.reason(e));
    }
  }

  private AgentConnection connect() {
    return AgentConnection.record(target, AgentLibrary.find(), options.text(OUTPUT), durationNanos);
  }

  private void follow(AgentConnection agent, String verb, OutputStream out) throws IOException {
    String subject = verb + " " + new JvmFacts(target).program() + ", pid " + target.pid();
    new AttachSession(agent, durationNanos, printed).copyTo(out, subject);
  }

  /** Only a name that the user gave is ever replaced. */
  private static Path unusedName(long pid) {
    Path file = Path.of("borescope-" + pid + ".bore");
    for (int number = 2; OutputFile.exists(file); number++) {
      file = Path.of("borescope-" + pid + "-" + number + ".bore");
    }
    return file;
  }
}
