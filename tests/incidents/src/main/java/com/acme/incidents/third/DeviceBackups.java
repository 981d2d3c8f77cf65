package com.acme.incidents.third;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.acme.incidents.Answer;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/**
 * Each backup gets a thread and a {@link Deflater}. Both end with it, a third of a second later.
 */
@Answer(causes = {})
@Scenario(flags = {"-XX:+UseParallelGC", "-Xms256m"})
public final class DeviceBackups {
  private static final int CHUNKS = 6;
  private static final int UPLOAD_GAP_MILLIS = 50;

  private final AtomicInteger started = new AtomicInteger();

  private static byte[] nextChunk() throws InterruptedException {
    Thread.sleep(UPLOAD_GAP_MILLIS);
    StringBuilder contacts = new StringBuilder();
    for (int i = 0; i < 60; i++) {
      contacts.append(Catalogue.any()).append('\n');
    }
    return contacts.toString().getBytes(UTF_8);
  }

  private static void backUp() throws InterruptedException {
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try {
      byte[] packed = new byte[8192];
      CRC32 checksum = new CRC32();
      for (int chunk = 0; chunk < CHUNKS; chunk++) {
        deflater.setInput(nextChunk());
        checksum.update(packed, 0, deflater.deflate(packed, 0, packed.length, Deflater.SYNC_FLUSH));
      }
      Program.use(checksum.getValue());
    } finally {
      deflater.end();
    }
  }

  private void accept() {
    new Thread(Threads.checked(DeviceBackups::backUp), "backup-" + started.incrementAndGet())
        .start();
  }

  public static void main(String[] arguments) throws Exception {
    Threads.every("backup-acceptor", 40, new DeviceBackups()::accept);
    Program.run();
  }
}
