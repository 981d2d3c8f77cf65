package dev.borescope.tests.trace;

import dev.borescope.tests.workloads.VirtualThreads;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Does the rarer things that the JVM's tracepoints show, and then {@link Life}. */
public final class Chores {
  @SuppressWarnings("unused")
  private static volatile Object garbage = "";

  private Chores() {}

  public static void main(String[] arguments) throws Exception {
    sleepAndPark();
    useChannels();
    useNativeMemory();
    try {
      System.load(Files.writeString(Path.of("none.so"), "").toAbsolutePath().toString());
    } catch (UnsatisfiedLinkError expected) {
      System.out.println("no library");
    }
    try {
      System.out.println(new long[Integer.MAX_VALUE].length);
    } catch (OutOfMemoryError expected) {
      System.out.println("no room");
    }
    try {
      System.out.println(ByteBuffer.allocateDirect(Integer.MAX_VALUE).capacity());
    } catch (OutOfMemoryError expected) {
      System.out.println("no direct room");
    }
    makeGarbage();
    overrideWhatWasInlined();
    Life.main(arguments);
  }

  private static class Plain {
    int size() {
      return 1;
    }
  }

  @SuppressWarnings("unused") // It must load only once its superclass's method has been inlined.
  private static final class Fancy extends Plain {
    @Override
    int size() {
      return 2;
    }
  }

  private static void overrideWhatWasInlined() throws ReflectiveOperationException {
    Plain plain = new Plain();
    for (int round = 0; round < 20_000; round++) {
      garbage = sizeOf(plain);
    }
    garbage =
        sizeOf(
            Class.forName(Chores.class.getName() + "$Fancy")
                .asSubclass(Plain.class)
                .getDeclaredConstructor()
                .newInstance());
  }

  private static int sizeOf(Plain plain) {
    return plain.size();
  }

  /** Some dozens of samples' worth of each sort. */
  private static void makeGarbage() {
    for (int round = 0; round < 1_000_000; round++) {
      garbage = new Object[] {new Object()};
    }
  }

  private static void sleepAndPark() throws Exception {
    LockSupport.unpark(Thread.currentThread());
    LockSupport.park();
    LockSupport.parkUntil(1);
    Thread.currentThread().interrupt();
    try {
      Thread.sleep(60_000);
    } catch (InterruptedException expected) {
      System.out.println("interrupted");
    }
    if (Runtime.version().feature() >= 21) {
      Thread.class.getMethod("sleep", Duration.class).invoke(null, Duration.ofMillis(2));
      Thread virtual = VirtualThreads.factory().newThread(() -> {});
      virtual.start();
      virtual.join();
    }
  }

  /** Its sockets are its own, on loopback. */
  private static void useChannels() throws IOException {
    FileChannel file =
        FileChannel.open(
            Path.of("chores.txt"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try (file) {
      file.write(ByteBuffer.allocate(55));
      file.force(false);
    }
    try {
      file.force(false);
    } catch (ClosedChannelException expected) {
      System.out.println("closed");
    }
    try (ServerSocketChannel server =
            ServerSocketChannel.open()
                .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        SocketChannel client = SocketChannel.open(server.getLocalAddress());
        SocketChannel served = server.accept()) {
      client.write(ByteBuffer.allocate(44));
      served.read(ByteBuffer.allocate(44));
      served.socket().setSoTimeout(1);
      System.out.println(served.socket().getInputStream().read());
    } catch (SocketTimeoutException expected) {
      System.out.println("timed out");
    }
  }

  private static void useNativeMemory() throws ReflectiveOperationException {
    Class<?> type = Class.forName("sun.misc.Unsafe");
    Field instance = type.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Object unsafe = instance.get(null);
    Object address = type.getMethod("allocateMemory", long.class).invoke(unsafe, 4321L);
    type.getMethod("freeMemory", long.class).invoke(unsafe, address);
  }
}
