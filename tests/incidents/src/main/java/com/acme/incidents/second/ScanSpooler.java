package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.nio.ByteBuffer;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.zip.CRC32;

/**
 * Each page gets a new direct buffer and makes no garbage on the heap. At the limit of direct
 * memory, the JDK calls {@code System.gc()} to free the old ones.
 */
@Answer(causes = Cause.EXPLICIT_GC, names = "ScanSpooler.spool")
@Scenario(flags = {"-XX:MaxDirectMemorySize=16m", "-XX:+UseG1GC", "-Xms256m"})
public final class ScanSpooler {
  private static final int PAGE_BYTES = 1 << 20;

  private final NavigableMap<Integer, String> archive = new TreeMap<>();

  private void spool(int document) {
    ByteBuffer page = ByteBuffer.allocateDirect(PAGE_BYTES);
    page.putInt(archive.getOrDefault(document, "").length()).flip();
    CRC32 checksum = new CRC32();
    checksum.update(page);
    Program.use(checksum.getValue());
  }

  public static void main(String[] arguments) throws Exception {
    ScanSpooler spooler = new ScanSpooler();
    for (int document = 0; document < 500_000; document++) {
      spooler.archive.put(document, "scan-" + document);
    }
    Threads.loop("spooler", 1, 8, () -> spooler.spool(Program.random(500_000)));
    Threads.loop("clerk", 3, 10, () -> Program.use(Paperwork.process()));
    Program.run();
  }
}
