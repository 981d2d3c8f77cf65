package dev.borescope.internal.recording.fleet;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.FileNames;
import dev.borescope.internal.options.values.RawPaths;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.internal.recording.bore.BoreReader;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Deletes a series' oldest files to keep it under a size. Those of earlier runs count, or each
 * restart would add as much again. A file is of the series only if it is a regular one, its name
 * fits, and it is a recording that was itself made under a cap.
 */
public final class DiskCap {
  /** The directory is looked at each time that this part of the cap has been written. */
  private static final int STEPS = 16;

  /** A JVM adds to its file several times a second, so one this quiet has no writer. */
  private static final long ABANDONED_MILLIS = 60_000;

  /** In {@link FileNames#pattern}, a box's suffix. A series' own name may end in "-box" too. */
  private static final int BOX_GROUP = 1;

  private final Pattern names;
  private final long maxBytes;

  /** What the last look found to be of the series, so that each file is opened only once. */
  private Set<Path> members = new HashSet<>();

  private long unseenBytes;

  private record Member(Path file, long bytes, long modifiedMillis, boolean isBox)
      implements Comparable<Member> {
    @Override
    public int compareTo(Member other) {
      int byTime = Long.compare(modifiedMillis, other.modifiedMillis);
      return byTime != 0 ? byTime : file.compareTo(other.file);
    }
  }

  public DiskCap(FileNames names, long maxBytes) {
    this.names = names.pattern();
    this.maxBytes = maxBytes;
    unseenBytes = maxBytes;
  }

  /** Call before adding bytes to a file of the series, which is itself never deleted. */
  public void makeRoom(Path current, long bytes) throws IOException {
    unseenBytes += bytes;
    if (unseenBytes < maxBytes / STEPS) {
      return;
    }
    Path absolute = current.toAbsolutePath();
    List<Member> found = list(Objects.requireNonNull(absolute.getParent()));
    long excess = bytes + maxBytes / STEPS - maxBytes;
    for (Member member : found) {
      excess += member.bytes();
    }
    Collections.sort(found);
    for (int index = 0; index < found.size() && excess > 0; index++) {
      Member oldest = found.get(index);
      if (!oldest.file().equals(absolute) && mayDelete(oldest)) {
        Files.deleteIfExists(oldest.file());
        excess -= oldest.bytes();
      }
    }
    unseenBytes = 0;
  }

  private List<Member> list(Path directory) throws IOException {
    List<Member> found = new ArrayList<>();
    Set<Path> paths = new HashSet<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
      for (Path file : files) {
        Matcher name = fittingName(file);
        if (name != null && (members.contains(file) || isCappedRecording(file))) {
          try {
            BasicFileAttributes it = Files.readAttributes(file, BasicFileAttributes.class);
            boolean isBox = name.group(BOX_GROUP) != null;
            long seen = isBox ? BoxFile.lastSeenMillis(file) : 0;
            found.add(
                new Member(
                    file, it.size(), Math.max(seen, it.lastModifiedTime().toMillis()), isBox));
            paths.add(file);
          } catch (NoSuchFileException e) {
            // Another JVM of the series has just deleted it.
          }
        }
      }
    } catch (DirectoryIteratorException e) {
      throw Objects.requireNonNull(e.getCause());
    }
    members = paths;
    return found;
  }

  /** Null if it does not fit. The locale may not be the one that spells the series' name. */
  private @Nullable Matcher fittingName(Path file) {
    String name = String.valueOf(file.getFileName());
    Matcher match = names.matcher(name);
    if (match.matches()) {
      return match;
    }
    String raw = RawPaths.isAscii(name) ? "" : RawPaths.nameOf(file);
    return match.reset(raw.substring(raw.lastIndexOf('/') + 1)).matches() ? match : null;
  }

  /** It is checked again, since another file may have taken its name. */
  private static boolean mayDelete(Member member) {
    return isCappedRecording(member.file())
        && (System.currentTimeMillis() - member.modifiedMillis() > ABANDONED_MILLIS
            || (!member.isBox() && BoreReader.seemsClosed(member.file())));
  }

  private static boolean isCappedRecording(Path file) {
    try {
      return Files.isRegularFile(file, NOFOLLOW_LINKS)
          && BoreReader.properties(file).containsKey(Bore.MAX_SIZE);
    } catch (BadInputException e) {
      return false;
    }
  }
}
