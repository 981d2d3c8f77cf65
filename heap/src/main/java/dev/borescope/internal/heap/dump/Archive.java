package dev.borescope.internal.heap.dump;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.heap.store.Mapped;
import dev.borescope.internal.heap.store.Output;
import java.nio.ByteBuffer;

/**
 * The zip or tar file that a dump was taken from.
 *
 * @param dumpCount how many of its members are dumps
 * @param member the name of the one that was taken
 */
public record Archive(int dumpCount, String member, boolean isCutOff) {
  /** For any other file. */
  public static final Archive NONE = new Archive(0, "", false);

  private static final int NAME_OFFSET = 2 * Integer.BYTES;

  public static Archive of(Mapped stored) {
    byte[] name = stored.bytes(NAME_OFFSET, (int) stored.size() - NAME_OFFSET);
    return new Archive(stored.intAt(0), new String(name, UTF_8), stored.intAt(1) != 0);
  }

  public void writeTo(Output out) {
    out.putInt(dumpCount);
    out.putInt(isCutOff ? 1 : 0);
    out.putBytes(ByteBuffer.wrap(member.getBytes(UTF_8)));
  }
}
