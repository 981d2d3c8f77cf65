package dev.borescope.internal.agent;

import dev.borescope.internal.agent.os.Linux;
import dev.borescope.internal.agent.os.RecordingFile;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreWriter;
import dev.borescope.jvmti.DirectEvent;
import dev.borescope.jvmti.Listener;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;

/**
 * Owns a recording's file and the one thread that writes it. No application thread ever waits for
 * the disk, except at exit and then for a bounded time. Any failure ends the recording alone.
 */
final class Recording implements Runnable, Listener<DirectEvent.VmDeath> {
  private static final long FLUSH_PERIOD_NANOS = 150_000_000;
  private static final long EXIT_PATIENCE_NANOS = 5_000_000_000L;

  /** Each attempt to allocate in a full heap costs the application a collection. */
  private static final long FULL_HEAP_WAIT_NANOS = 1_000_000_000;

  private final RecordingFile file;
  private final Recorder recorder;
  private final StartTime start;
  private final String run;
  private final Thread thread;
  private volatile boolean closing;

  Recording(RecordingFile file, Recorder recorder, StartTime start, String run) {
    this.file = file;
    this.recorder = recorder;
    this.start = start;
    this.run = run;
    // In the JVM's own group, so that the application's count of its threads stays as it was.
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    thread = new Thread(group, this, "borescope", 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
  }

  void begin() {
    Environment.open("borescope").events().subscribe(DirectEvent.VmDeath.class, this);
    thread.start();
  }

  /** Ends the recording and waits for its last write. Unlike a hook, this runs on halt too. */
  @Override
  public void onEvent(DirectEvent.VmDeath event) {
    closing = true;
    LockSupport.unpark(thread);
    long deadline = System.nanoTime() + EXIT_PATIENCE_NANOS;
    for (long left; thread.isAlive() && (left = deadline - System.nanoTime()) > 0; ) {
      try {
        thread.join(1 + left / 1_000_000);
      } catch (InterruptedException e) {
        // The JVM is exiting, so the interrupt has no one else to reach.
      }
    }
  }

  @Override
  public void run() {
    try (file) {
      BoreWriter writer = new BoreWriter(file);
      try {
        record(writer);
      } catch (UncheckedIOException e) {
        throw e;
      } catch (RuntimeException | Error e) {
        recorder.stop();
        giveUp("the agent failed (" + e + ")");
        writer.note("The recording stopped early because the agent failed: " + e);
        writer.end();
      }
    } catch (UncheckedIOException e) {
      recorder.stop();
      giveUp(
          "cannot write "
              + file.path()
              + " ("
              + Objects.requireNonNull(e.getCause()).getMessage()
              + ")");
    } catch (RuntimeException | Error e) {
      // Nothing may reach the application's handler for uncaught exceptions.
      recorder.stop();
    }
  }

  private void record(BoreWriter writer) {
    describeProcess(writer);
    recorder.begin(writer, file.descriptor(), start);
    long flushedAt = flush(writer);
    while (!closing) {
      long waitNanos;
      try {
        waitNanos = recorder.drain();
      } catch (OutOfMemoryError e) {
        waitNanos = FULL_HEAP_WAIT_NANOS;
      }
      if (System.nanoTime() - flushedAt + waitNanos / 2 >= FLUSH_PERIOD_NANOS) {
        flushedAt = flush(writer);
      }
      // Applications do interrupt every thread that they can find.
      Thread.interrupted();
      LockSupport.parkNanos(waitNanos);
    }
    recorder.stop();
    recorder.finish();
    flush(writer);
    writer.end();
  }

  private void describeProcess(BoreWriter writer) {
    writer.property(Bore.PID, Integer.toString(Linux.pid()));
    writer.property(Bore.START, Long.toString(start.epochMillis() * 1_000_000));
    writer.property(Bore.PROGRAM, program());
    writer.property(
        Bore.JVM,
        System.getProperty("java.vm.name", "") + ' ' + System.getProperty("java.vm.version", ""));
    if (!run.isEmpty()) {
      writer.property(Bore.RUN, run);
    }
  }

  /** The main class or jar. Its arguments may hold secrets, and are left out. */
  private static String program() {
    String command = System.getProperty("sun.java.command", "") + ' ';
    String jar = System.getProperty("java.class.path", "");
    return command.startsWith(jar + ' ') ? jar : command.substring(0, command.indexOf(' '));
  }

  private long flush(BoreWriter writer) {
    long now = System.nanoTime();
    writer.progress(
        now - start.nanoTime(),
        Linux.processCpuNanos() - start.processCpuNanos(),
        Linux.threadCpuNanos(Linux.tid()) + recorder.costNanos());
    writer.flush();
    return now;
  }

  private static void giveUp(String cause) {
    Messages.print(cause + "; the recording has stopped and the application runs on");
  }
}
