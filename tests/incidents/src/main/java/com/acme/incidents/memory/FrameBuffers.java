package com.acme.incidents.memory;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Direct buffers go back to a pool that is never drawn from. */
@Answer(causes = Cause.NATIVE, names = "FrameBuffers.acquire")
@Scenario(flags = "-XX:MaxDirectMemorySize=2g", launched = true)
public final class FrameBuffers {
  private static final Queue<ByteBuffer> RETURNED = new ConcurrentLinkedQueue<>();

  private static ByteBuffer acquire() {
    return ByteBuffer.allocateDirect(256 * 1024);
  }

  private static void encode() {
    ByteBuffer frame = acquire();
    frame.putInt(Catalogue.any().price());
    RETURNED.add(frame.clear());
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("encoder", 2, 50, FrameBuffers::encode);
    Program.run();
  }
}
