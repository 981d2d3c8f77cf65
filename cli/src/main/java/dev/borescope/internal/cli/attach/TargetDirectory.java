package dev.borescope.internal.cli.attach;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A directory in a target's file system. Root may be working here, and the target's user can plant
 * links, which would resolve in our file system and not in the target's. So no link is followed,
 * and the directory is held open and reached through its descriptor. Closing it deletes the files
 * that were created through it.
 */
final class TargetDirectory implements Closeable {
  private static final int TYPE_MASK = 0170000;
  private static final int SOCKET = 0140000;
  private static final int DESCRIPTORS_PER_STREAM = 2;
  private static final int MOST_LOOKS = 50;

  /** Two instances for one directory could take each other's descriptor for their own. */
  private static final Lock ONE_THREAD = new ReentrantLock();

  private final SecureDirectoryStream<Path> stream;
  private final Path pinned;
  private final List<Path> created = new ArrayList<>();
  private final Thread onInterrupt = new Thread(this::deleteCreated);

  private interface DescriptorTest {
    boolean matches(Path descriptor) throws IOException;
  }

  private TargetDirectory(SecureDirectoryStream<Path> stream) throws IOException {
    this.stream = stream;
    Object key =
        stream.getFileAttributeView(BasicFileAttributeView.class).readAttributes().fileKey();
    pinned =
        ownDescriptor(
            open -> key.equals(Files.readAttributes(open, BasicFileAttributes.class).fileKey()));
    Runtime.getRuntime().addShutdownHook(onInterrupt);
  }

  /** The caller closes it, on the same thread, before it opens the same directory again. */
  @SuppressWarnings("LockNotBeforeTry") // It is held until close.
  static TargetDirectory open(Target target, String absolutePath) throws IOException {
    ONE_THREAD.lock();
    try {
      return descend(target, absolutePath);
    } catch (IOException | RuntimeException e) {
      ONE_THREAD.unlock();
      throw e;
    }
  }

  @SuppressWarnings("StreamResourceLeak") // Each stream is closed once its child is open.
  private static TargetDirectory descend(Target target, String absolutePath) throws IOException {
    SecureDirectoryStream<Path> at =
        (SecureDirectoryStream<Path>) Files.newDirectoryStream(target.root());
    try {
      for (Path name : Path.of(absolutePath).normalize()) {
        try (SecureDirectoryStream<Path> parent = at) {
          // Opening a named pipe would wait for ever.
          if (!parent
              .getFileAttributeView(name, BasicFileAttributeView.class, NOFOLLOW_LINKS)
              .readAttributes()
              .isDirectory()) {
            throw new FileSystemException(absolutePath, null, "it is a link, or no directory");
          }
          at = parent.newDirectoryStream(name, NOFOLLOW_LINKS);
        }
      }
      return new TargetDirectory(at);
    } catch (IOException e) {
      at.close();
      throw e;
    }
  }

  /** A path to an entry, valid until this is closed. */
  Path resolve(String name) {
    return pinned.resolve(name);
  }

  boolean hasSocket(String name) {
    try {
      int mode = (Integer) Files.getAttribute(resolve(name), "unix:mode", NOFOLLOW_LINKS);
      return (mode & TYPE_MASK) == SOCKET;
    } catch (IOException e) {
      return false;
    }
  }

  byte[] read(String name, int maxBytes) throws IOException {
    try (InputStream in = openFile(name)) {
      return in.readNBytes(maxBytes);
    }
  }

  InputStream openFile(String name) throws IOException {
    if (!Files.isRegularFile(resolve(name), NOFOLLOW_LINKS)) {
      throw new FileSystemException(name, null, "it is not a regular file");
    }
    return Files.newInputStream(resolve(name), READ, NOFOLLOW_LINKS);
  }

  /** Treats a file that the target is about to create as one that was created here. */
  synchronized void adopt(String name) {
    created.add(resolve(name));
  }

  void createEmpty(String name) throws IOException {
    create(name).close();
  }

  /** Creates a copy that every user can read, under a name that nothing else has open. */
  void createCopy(String name, Path source) throws IOException {
    try (OutputStream out = create(name)) {
      Files.copy(source, out);
      // Through the descriptor, since the name could be another file's by now.
      Files.setPosixFilePermissions(
          ownDescriptor(open -> Files.readSymbolicLink(open).endsWith(name)),
          PosixFilePermissions.fromString("r--r--r--"));
    }
  }

  @Override
  public void close() throws IOException {
    try {
      deleteCreated();
      stream.close();
    } finally {
      ONE_THREAD.unlock();
    }
    try {
      Runtime.getRuntime().removeShutdownHook(onInterrupt);
    } catch (IllegalStateException exiting) {
      // The hook will find nothing left to do.
    }
  }

  private synchronized void deleteCreated() {
    created.forEach(file -> file.toFile().delete());
    created.clear();
  }

  private synchronized OutputStream create(String name) throws IOException {
    OutputStream out =
        Channels.newOutputStream(
            stream.newByteChannel(
                Path.of(name),
                Set.of(CREATE_NEW, WRITE),
                PosixFilePermissions.asFileAttribute(
                    PosixFilePermissions.fromString("rw-------"))));
    created.add(resolve(name));
    return out;
  }

  /**
   * Java does not tell a descriptor's number, so it is found by what it refers to. Other code may
   * have the same directory open for a moment, and its number would then be reused under us.
   */
  private static Path ownDescriptor(DescriptorTest test) throws IOException {
    List<Path> found = descriptors(test);
    for (int look = 0; found.size() > DESCRIPTORS_PER_STREAM && look < MOST_LOOKS; look++) {
      LockSupport.parkNanos(1_000_000);
      found.retainAll(descriptors(test));
    }
    if (found.isEmpty()) {
      throw new IOException("/proc/self/fd does not list it");
    }
    return found.get(0);
  }

  private static List<Path> descriptors(DescriptorTest test) throws IOException {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
      for (Path descriptor : descriptors) {
        try {
          if (test.matches(descriptor)) {
            found.add(descriptor);
          }
        } catch (IOException closedMeanwhile) {
          // Not one that we hold.
        }
      }
    }
    return found;
  }
}
