package com.acme.incidents.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.nio.ByteBuffer;

/** Each small upload gets a new buffer of 6 MB. G1 must collect for every few of them. */
@Answer(causes = Cause.ALLOCATION, names = "UploadScanner.receive")
@Scenario(flags = {"-Xmx48m", "-XX:+UseG1GC"})
public final class UploadScanner {
  private static ByteBuffer receive(String upload) {
    return ByteBuffer.allocate(6 << 20).put(upload.getBytes(UTF_8)).flip();
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("uploads", 2, 1, () -> Program.use(receive(Catalogue.any().name())));
    Threads.loop("visitor", 6, 10, Catalogue::browse);
    Program.run();
  }
}
