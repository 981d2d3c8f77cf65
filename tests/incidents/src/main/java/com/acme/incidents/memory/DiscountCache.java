package com.acme.incidents.memory;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** A cache's key has no {@code equals}, so each look-up adds a few more small objects. */
@Answer(causes = Cause.HEAP, names = "DiscountCache.discount")
@Scenario(flags = {"-Xmx512m", "-Xmn16m", "-XX:+UseParallelGC"})
public final class DiscountCache {
  private static final Map<Key, long[]> TIERS = new HashMap<>();

  private static final class Key {
    final int product;

    Key(int product) {
      this.product = product;
    }
  }

  private static long discount(int product) {
    Key key = new Key(product);
    long[] tiers = TIERS.get(key);
    if (tiers == null) {
      tiers = new long[60];
      Arrays.fill(tiers, key.product);
      TIERS.put(key, tiers);
    }
    return tiers[0];
  }

  private static void priceBasket() {
    for (int line = 0; line < 80; line++) {
      Program.use(Catalogue.any().name().repeat(40) + discount(line));
    }
  }

  public static void main(String[] arguments) throws Exception {
    Threads.loop("pricing", 1, 10, DiscountCache::priceBasket);
    Program.run();
  }
}
