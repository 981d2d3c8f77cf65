package dev.borescope.internal.cli.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.recording.InputFiles;
import dev.borescope.internal.recording.bore.BoreReader;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * A directory with a {@link Receipt} for each file and store. A file is known by its unpacked
 * content, so it may be renamed, copied or gzipped.
 */
final class Receipts {
  /** For how long a receipt outlives its file, which may only have been moved. */
  private static final Duration KEPT = Duration.ofDays(30);

  private static final int NAME_BYTES = 16;

  final Path directory;

  Receipts(Path root, String store) {
    directory = root.resolve(nameOf(digest().digest(store.getBytes(UTF_8))));
  }

  static Path defaultRoot(Map<String, String> environment) {
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    String state = environment.getOrDefault("XDG_STATE_HOME", "");
    return Path.of(state.isEmpty() ? home + "/.local/state" : state, "borescope", "push");
  }

  /** Throws {@link BadInputException} if the file cannot be read. */
  Path receiptOf(Path file, boolean isOpen) {
    // A recording without an end may yet grow, and must then be known again.
    if (BoreReader.isRecording(file)) {
      String name = String.valueOf(file.getFileName()).replaceFirst("\\.gz$", "");
      String origin = name + new TreeMap<>(BoreReader.properties(file));
      Path receipt = directory.resolve(nameOf(digest().digest(origin.getBytes(UTF_8))));
      if (isOpen || Files.exists(receipt)) {
        return receipt;
      }
    }
    MessageDigest content = digest();
    try (InputStream in = InputFiles.open(file)) {
      in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), content));
    } catch (IOException e) {
      throw InputFiles.unreadable(file, e);
    }
    return directory.resolve(nameOf(content.digest()));
  }

  /** Makes the directory, and deletes the old receipts of files that are gone. */
  void tidy() throws IOException {
    Files.createDirectories(
        directory,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    long limit = System.currentTimeMillis() - KEPT.toMillis();
    try (DirectoryStream<Path> receipts = Files.newDirectoryStream(directory)) {
      for (Path receipt : receipts) {
        if (receipt.toFile().lastModified() < limit && isOrphan(receipt)) {
          Files.deleteIfExists(receipt);
        }
      }
    }
  }

  private static boolean isOrphan(Path receipt) {
    try (BufferedReader lines = Files.newBufferedReader(receipt)) {
      String file = Objects.requireNonNullElse(lines.readLine(), "");
      return Files.notExists(Path.of(URI.create(file)))
          && Files.notExists(Path.of(URI.create(file + ".gz")));
    } catch (IOException | IllegalArgumentException notOurs) {
      return false;
    }
  }

  private static String nameOf(byte[] hash) {
    return HexFormat.of().formatHex(hash, 0, NAME_BYTES);
  }

  private static MessageDigest digest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
