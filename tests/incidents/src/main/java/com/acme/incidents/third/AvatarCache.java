package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cache of images is limited to 48 MB. It is full, and evicts as many bytes as it admits. */
@Answer(causes = {})
@Scenario(flags = "-XX:+UseG1GC", load = @Load(path = "/avatars", clients = 4, pauseMillis = 25))
public final class AvatarCache {
  private static final int BUDGET_BYTES = 48 << 20;
  private static final int USERS = 6000;

  private final Map<Integer, byte[]> images = new LinkedHashMap<>(16, 0.75f, true);
  private long bytes;

  private synchronized byte @Nullable [] cached(int user) {
    return images.get(user);
  }

  private synchronized void admit(int user, byte[] image) {
    if (images.putIfAbsent(user, image) == null) {
      bytes += image.length;
    }
    Iterator<byte[]> eldest = images.values().iterator();
    while (bytes > BUDGET_BYTES) {
      bytes -= eldest.next().length;
      eldest.remove();
    }
  }

  private byte[] avatar(int user) {
    byte[] image = cached(user);
    if (image == null) {
      image = new byte[12_000 + user * 31 % 16_000];
      Arrays.fill(image, (byte) user);
      admit(user, image);
    }
    return image;
  }

  private String strip() {
    List<String> inlined = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      inlined.add(Base64.getEncoder().encodeToString(avatar(Program.random(USERS))));
    }
    return String.join("\n", inlined);
  }

  public static void main(String[] arguments) throws Exception {
    AvatarCache cache = new AvatarCache();
    for (int user = 0; user < USERS / 2; user++) {
      cache.avatar(user);
    }
    Program.serve(Servers.jetty(Map.of("/avatars", cache::strip)));
  }
}
