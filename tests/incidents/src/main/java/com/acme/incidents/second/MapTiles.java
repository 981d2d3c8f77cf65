package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.CRC32;

/** Resident memory rises as look-ups touch a mapped file, whose size is fixed. */
@Answer(causes = {})
@Scenario(jdk = 21, load = @Load(path = "/tile", clients = 2, pauseMillis = 50))
public final class MapTiles {
  private static final int TILE_BYTES = 64 << 10;
  private static final int TILES = 2000;

  private static ByteBuffer map() throws IOException {
    Path path = Files.createTempFile("tiles", ".bin");
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.setLength((long) TILES * TILE_BYTES);
      return file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, file.length());
    } finally {
      Files.delete(path);
    }
  }

  private static long tag(ByteBuffer tiles) {
    CRC32 checksum = new CRC32();
    checksum.update(tiles.slice(Program.random(TILES) * TILE_BYTES, TILE_BYTES));
    return checksum.getValue();
  }

  public static void main(String[] arguments) throws Exception {
    ByteBuffer tiles = map();
    Program.serve(Servers.jetty(Map.of("/tile", () -> tag(tiles))));
  }
}
