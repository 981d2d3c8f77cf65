package dev.borescope.tests.workloads;

import java.util.zip.CRC32;

/** Spends 1.5 s in one of the JVM's generated routines, which even the interpreter calls. */
public final class Checksums {
  private Checksums() {}

  public static void main(String[] args) {
    byte[] bytes = new byte[1 << 20];
    CRC32 checksum = new CRC32();
    for (long start = System.nanoTime(); System.nanoTime() - start < 1_500_000_000; ) {
      checksum.update(bytes);
    }
  }
}
