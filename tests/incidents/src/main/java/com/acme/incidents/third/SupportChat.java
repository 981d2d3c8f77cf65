package com.acme.incidents.third;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.Deflater;

/**
 * Each chat connection has a {@link Deflater}, which is put aside for a reconnection that never
 * comes. It is a few bytes of heap, and a quarter of a megabyte in zlib.
 */
@Answer(causes = Cause.NATIVE, names = "SupportChat.connect")
@Scenario(
    jdk = 21,
    flags = "-XX:+UseG1GC",
    load = @Load(path = "/chat", clients = 3, pauseMillis = 30))
public final class SupportChat {
  private final Map<UUID, Deflater> resumable = new ConcurrentHashMap<>();

  private Deflater connect() {
    Deflater context = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
    resumable.put(UUID.randomUUID(), context);
    return context;
  }

  private String converse() {
    Deflater context = connect();
    byte[] frame = new byte[1024];
    int sent = 0;
    for (int message = 0; message < 10; message++) {
      context.setInput(("Do you have the " + Catalogue.any().name() + "?").getBytes(UTF_8));
      sent += context.deflate(frame, 0, frame.length, Deflater.SYNC_FLUSH);
    }
    return sent + " bytes";
  }

  public static void main(String[] arguments) throws Exception {
    Program.serve(Servers.jetty(Map.of("/chat", new SupportChat()::converse)));
  }
}
