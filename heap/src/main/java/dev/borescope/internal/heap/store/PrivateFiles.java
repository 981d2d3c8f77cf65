package dev.borescope.internal.heap.store;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Creates files that only their owner can read. {@code Files.createTempFile} would too, but first
 * spends a tenth of a second on a secure random number, which exclusive creation does not need.
 */
final class PrivateFiles {
  private PrivateFiles() {}

  static FileChannel create(Path file) throws IOException {
    return open(file, Set.of(CREATE_NEW, READ, WRITE));
  }

  /** It is gone once it is closed and unmapped, however the process ends. */
  static FileChannel nameless(Path directory) throws IOException {
    return open(
        directory.resolve(".borescope-" + unique()),
        Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE));
  }

  static String unique() {
    return Long.toHexString(ThreadLocalRandom.current().nextLong());
  }

  private static FileChannel open(Path file, Set<OpenOption> options) throws IOException {
    // On Windows a file takes its directory's rights.
    if (!file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return FileChannel.open(file, options);
    }
    return FileChannel.open(
        file,
        options,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }
}
