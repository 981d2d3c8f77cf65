package com.acme.incidents.jvm;

import java.util.function.LongUnaryOperator;

/** The class that {@link TenantRules} copies. */
final class TenantRule implements LongUnaryOperator {
  @Override
  public long applyAsLong(long price) {
    for (int line = 0; line < 50; line++) {
      price =
          Math.floorMod(price * 31 + Math.max(line, price >> 3), 100_003L)
              + Long.numberOfTrailingZeros(price);
    }
    return price;
  }
}
