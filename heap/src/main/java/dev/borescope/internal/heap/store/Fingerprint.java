package dev.borescope.internal.heap.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.UserPrincipal;
import java.util.concurrent.TimeUnit;

/**
 * What ties an index to its dump.
 *
 * @param stamp the index's modification time, which any later write to it would change
 */
public record Fingerprint(long hash, FileTime stamp, UserPrincipal owner) {
  private static final long SAMPLED_BYTES = 4 << 20;

  /** Covers the file's size, time and samples of its content, and which dump in it is meant. */
  public static Fingerprint of(Path file, Mapped content, int dumpNumber) throws IOException {
    FileTime modified = Files.getLastModifiedTime(file);
    long hash = Index.checksum(content, 0, SAMPLED_BYTES);
    hash = 31 * (31 * hash + modified.to(TimeUnit.NANOSECONDS)) + dumpNumber;
    // Some file systems keep only even seconds.
    FileTime stamp = FileTime.from(modified.to(TimeUnit.SECONDS) & ~1, TimeUnit.SECONDS);
    return new Fingerprint(hash, stamp, Files.getOwner(file));
  }

  /** That of the file of referrers, which thus never passes for the index itself. */
  public Fingerprint ofReferrers() {
    return new Fingerprint(~hash, stamp, owner);
  }
}
