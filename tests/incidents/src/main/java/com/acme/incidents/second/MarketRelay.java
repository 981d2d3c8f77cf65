package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import java.util.List;

/** A Netty buffer is retained for each subscriber, but a muted one never releases its share. */
@Answer(causes = Cause.NATIVE, names = "MarketRelay.encode|MarketRelay.broadcast")
@Scenario(flags = {"-XX:MaxDirectMemorySize=2g", "-Dio.netty.leakDetection.level=disabled"})
public final class MarketRelay {
  private static final int BOOK_BYTES = 96 << 10;
  private static final List<Subscriber> SUBSCRIBERS =
      List.of(new Subscriber(false), new Subscriber(true), new Subscriber(false));

  private record Subscriber(boolean muted) {
    void accept(ByteBuf book) {
      if (muted) {
        return;
      }
      Program.use(book.getInt(0));
      book.release();
    }
  }

  private static ByteBuf encode() {
    ByteBuf book = PooledByteBufAllocator.DEFAULT.directBuffer(BOOK_BYTES);
    return book.writeInt(Catalogue.any().price()).writeZero(book.writableBytes());
  }

  private static void broadcast() {
    ByteBuf book = encode();
    try {
      SUBSCRIBERS.forEach(subscriber -> subscriber.accept(book.retainedDuplicate()));
    } finally {
      book.release();
    }
  }

  public static void main(String[] arguments) throws Exception {
    Threads.every("relay", 10, MarketRelay::broadcast);
    Threads.loop("settlement", 2, 20, () -> Program.use(Paperwork.process()));
    Program.run();
  }
}
