package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Segments of live video go through direct buffers. The pool grows until it covers the three
 * seconds that viewers can rewind, some 30 MB, and from then on each buffer is used again.
 */
@Answer(causes = {})
@Scenario(jdk = 25, launched = true, flags = "-XX:+UseZGC")
public final class LiveSegments {
  private static final int SEGMENT_BYTES = 256 << 10;
  private static final int REWIND_SEGMENTS = 120;

  private final byte[] frame = new byte[16 << 10];
  private final Deque<ByteBuffer> free = new ArrayDeque<>();
  private final Deque<ByteBuffer> window = new ArrayDeque<>();

  private ByteBuffer acquire() {
    ByteBuffer buffer = free.poll();
    return buffer == null ? ByteBuffer.allocateDirect(SEGMENT_BYTES) : buffer.clear();
  }

  private void record(SocketChannel edge) throws IOException {
    ByteBuffer segment = acquire();
    ThreadLocalRandom.current().nextBytes(frame);
    while (segment.hasRemaining()) {
      segment.put(frame);
    }
    edge.write(segment.flip());
    window.addLast(segment);
    if (window.size() > REWIND_SEGMENTS) {
      free.add(window.removeFirst());
    }
  }

  public static void main(String[] arguments) throws Exception {
    try (ServerSocketChannel server =
            ServerSocketChannel.open()
                .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        SocketChannel edge = SocketChannel.open(server.getLocalAddress());
        SocketChannel viewer = server.accept()) {
      ByteBuffer received = ByteBuffer.allocateDirect(SEGMENT_BYTES);
      LiveSegments stream = new LiveSegments();
      Threads.loop("viewer", 1, 0, () -> Program.use(viewer.read(received.clear())));
      Threads.every("segmenter", 25, () -> stream.record(edge));
      Threads.loop("browser", 2, 20, Catalogue::browse);
      Program.run();
    }
  }
}
