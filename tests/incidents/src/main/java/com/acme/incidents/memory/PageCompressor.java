package com.acme.incidents.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.util.Map;
import java.util.zip.Deflater;

/** No {@link Deflater} is ended, and the heap is too roomy for a collection to clean them up. */
@Answer(causes = Cause.NATIVE, names = "PageCompressor.compress")
@Scenario(
    flags = {"-Xms512m", "-Xmx512m", "-Xmn400m", "-XX:+AlwaysPreTouch"},
    load = @Load(path = "/page", clients = 2, pauseMillis = 20))
public final class PageCompressor {
  private static int compress(String page) {
    Deflater deflater = new Deflater();
    deflater.setInput(page.getBytes(UTF_8));
    deflater.finish();
    return deflater.deflate(new byte[500]);
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(
        Servers.jetty(Map.of("/page", () -> compress(Catalogue.any().name().repeat(100)))));
  }
}
