package com.acme.incidents.support;

import java.util.Random;

/** Ten kinds of work that cost about the same, for programs in which no method stands out. */
public final class Paperwork {
  private static final int[] AMOUNTS = new Random(1).ints(2048, 1, 100_000).toArray();
  private static final String TEXT = Catalogue.describe(1).repeat(100);

  private Paperwork() {}

  /** About a tenth of a millisecond, once compiled. It makes next to no garbage. */
  public static long process() {
    int seed = 1 + Program.random(1000);
    return total(seed)
        + interest(seed)
        + checksum(seed)
        + spread(seed)
        + vat(seed)
        + words(seed)
        + fingerprint(seed)
        + streak(seed)
        + shuffle(seed)
        + smooth(seed);
  }

  private static long total(long sum) {
    for (int amount : AMOUNTS) {
      sum = (sum + amount) % 1_000_003;
    }
    return sum;
  }

  private static long interest(double balance) {
    for (int amount : AMOUNTS) {
      balance = (balance + amount) / 1.01;
    }
    return (long) balance;
  }

  private static long checksum(long sum) {
    for (int amount : AMOUNTS) {
      sum = (sum * 10 + amount) % 97;
    }
    return sum;
  }

  private static long spread(double deviation) {
    for (int amount : AMOUNTS) {
      deviation = Math.sqrt(deviation + amount);
    }
    return (long) deviation;
  }

  private static long vat(long carried) {
    for (int amount : AMOUNTS) {
      carried = (carried + amount) * 20 / 120;
    }
    return carried;
  }

  private static long words(long hash) {
    for (int i = 0; i < TEXT.length(); i++) {
      hash = (hash * 33 + TEXT.charAt(i)) % 65_521;
    }
    return hash;
  }

  private static long fingerprint(long hash) {
    for (int amount : AMOUNTS) {
      hash = Long.rotateLeft((hash ^ amount) * 0x9E3779B97F4A7C15L, 31) * 0xC2B2AE3D27D4EB4FL;
      hash ^= hash >>> 29;
    }
    return hash;
  }

  private static long streak(int at) {
    for (int step = 0; step < AMOUNTS.length; step++) {
      at = (AMOUNTS[at] + step) % 2039;
    }
    return at;
  }

  private static long shuffle(long state) {
    for (int amount : AMOUNTS) {
      state = (state * 48_271 + amount) % Integer.MAX_VALUE;
    }
    return state;
  }

  private static long smooth(float mean) {
    for (int amount : AMOUNTS) {
      mean += (amount - mean) / 7;
    }
    return (long) mean;
  }
}
