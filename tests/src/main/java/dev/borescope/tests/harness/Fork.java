package dev.borescope.tests.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A process that a test started. Closing it kills it and its children. */
public final class Fork implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Process process;
  private final Path out;
  private final Path err;

  /** How a process ended. */
  public record Result(long pid, int exitCode, String out, String err) {}

  /** Starts a process with its output going to temporary files, so that it never blocks on it. */
  public Fork(ProcessBuilder builder) {
    try {
      out = Files.createTempFile("fork", ".out");
      err = Files.createTempFile("fork", ".err");
      process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Prepares a command, free of the variables that add options to every JVM. */
  public static ProcessBuilder command(Path directory, List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    builder
        .environment()
        .keySet()
        .removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    return builder;
  }

  /** Prepares a JVM that runs one of the build's classes. */
  public static ProcessBuilder java(
      Jdk jdk, Path directory, List<String> jvmOptions, Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>(List.of(jdk.tool("java")));
    command.addAll(List.of("-cp", Project.locationOf(main).toString()));
    command.addAll(jvmOptions);
    command.add(main.getName());
    command.addAll(List.of(arguments));
    return command(directory, command);
  }

  /** Runs a process to its end. */
  public static Result run(ProcessBuilder builder) {
    try (Fork fork = new Fork(builder)) {
      return fork.await();
    }
  }

  public Process process() {
    return process;
  }

  public Result await() {
    return await(PATIENCE);
  }

  public Result await(Duration limit) {
    if (!endsWithin(limit)) {
      throw new AssertionError("still running after " + limit + ":\n" + read(out) + read(err));
    }
    return new Result(process.pid(), process.exitValue(), read(out), read(err));
  }

  /** Its standard output so far. */
  public String output() {
    return read(out);
  }

  /** Its standard error so far. */
  public String errors() {
    return read(err);
  }

  /** Waits until the text appears on standard output or standard error. */
  public void awaitOutput(String text) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    boolean ended = false;
    while (!(read(out) + read(err)).contains(text)) {
      if (ended || System.nanoTime() > deadline) {
        throw new AssertionError("never printed '" + text + "':\n" + read(out) + read(err));
      }
      ended = endsWithin(Duration.ofMillis(10));
    }
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
    try {
      Files.delete(out);
      Files.delete(err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean endsWithin(Duration limit) {
    try {
      return process.waitFor(limit.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
