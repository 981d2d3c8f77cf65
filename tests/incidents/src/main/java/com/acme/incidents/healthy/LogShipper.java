package com.acme.incidents.healthy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.acme.incidents.Answer;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;

/** Much native memory is allocated for compression, and all of it is freed. */
@Answer(causes = {})
public final class LogShipper {
  private static void ship() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(Catalogue.any().name().repeat(50).getBytes(UTF_8));
    }
    Program.use(packed.size() + Paperwork.process());
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("shipper", 2, 20, LogShipper::ship);
    Program.run();
  }
}
