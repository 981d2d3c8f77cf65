package dev.borescope.internal.cli;

import dev.borescope.internal.report.Json;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "lib", description = "Writes the agent, for -agentpath and -agentlib:hprof.")
final class LibCommand implements Runnable {
  private static final String TRACE_JAR = "borescope-trace.jar";
  private static final String USAGE =
      """
      Wrote %s and %s. Each needs no other file.

      Record CPU into borescope-PID.bore in the working directory:
        java %s -jar app.jar

      Or choose the interval and the file, where %%p stands for the process id:
        java %s -jar app.jar

      The JVM does less work while it compiles if you also add:
        -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints

      Or use any of HPROF's options, which write java.hprof.txt:
        LD_LIBRARY_PATH=%s java -agentlib:hprof=cpu=samples -jar app.jar

      Then:
        borescope report FILE

      borescope-trace.jar, beside them, is for an application that has tracepoints of its own.
      """;

  @Parameters(paramLabel = "DIR", description = "Where to write it. Created if missing.")
  Path directory = Path.of("");

  @Option(names = "--json", description = "Print the result as JSON.")
  boolean json;

  @Override
  public void run() {
    Path shipped = AgentLibrary.find();
    Path library = directory.toAbsolutePath().resolve(AgentLibrary.NAME);
    String option = AgentLibrary.agentPath(library);
    long bytes = install(shipped, library);
    install(shipped.resolveSibling(TRACE_JAR), library.resolveSibling(TRACE_JAR));
    Path hprof = library.resolveSibling(AgentLibrary.HPROF_NAME);
    install(shipped, hprof);
    if (json) {
      Json.Fields result =
          fields -> {
            fields.writeStringField("output", library.toString());
            fields.writeNumberField("bytes", bytes);
            fields.writeStringField("jvmOption", option);
            fields.writeStringField("hprof", hprof.toString());
          };
      Terminal.result(Json.object(result) + "\n");
    } else {
      Terminal.result(
          USAGE.formatted(
              Terminal.quoted(library.toString()),
              AgentLibrary.HPROF_NAME,
              Terminal.quoted(option),
              Terminal.quoted(option + "=cpu,interval=10ms,output=app-%p.bore"),
              Terminal.quoted(directory.toAbsolutePath().toString())));
    }
  }

  private long install(Path shipped, Path library) {
    try {
      if (!Files.isDirectory(directory)) {
        Files.createDirectories(directory);
      }
      OutputFile.check(library);
      long bytes = OutputFile.write(library, out -> Files.copy(shipped, out));
      // It holds no secret, and a service usually runs as another user than whoever installs it.
      Files.setPosixFilePermissions(library, PosixFilePermissions.fromString("rw-r--r--"));
      return bytes;
    } catch (FileAlreadyExistsException e) {
      throw OutputFile.refused(library, e.getFile() + " is not a directory");
    } catch (IOException e) {
      throw OutputFile.refused(library, OutputFile.reason(e));
    }
  }
}
