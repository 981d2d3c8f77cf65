package dev.borescope.internal.agent.requests.tracking;

import static dev.borescope.internal.agent.instrument.RawAccess.RAW;

import org.jspecify.annotations.Nullable;

/** A count and a value that any thread adds to, and that are taken out to be written. */
public final class Tally {
  private static final long COUNT = RAW.objectFieldOffset(Tally.class, "count");
  private static final long VALUE = RAW.objectFieldOffset(Tally.class, "value");

  public final Name name;

  /** Null for what is done for no request, and in a request's own tallies. */
  public final @Nullable Endpoint endpoint;

  /** The next in its owner's list. */
  public @Nullable Tally next;

  /** In a request's own: the {@link System#nanoTime}s between which it was added to. */
  public long from;

  public long to;

  private volatile long count;
  private volatile long value;

  Tally(Name name, @Nullable Endpoint endpoint) {
    this.name = name;
    this.endpoint = endpoint;
  }

  /** One that no other thread has seen needs no atomic step. */
  Tally(Name name, long count, long value) {
    this(name, null);
    RAW.putLong(this, COUNT, count);
    RAW.putLong(this, VALUE, value);
  }

  public void add(long addedCount, long addedValue) {
    if (addedCount != 0) {
      RAW.getAndAddLong(this, COUNT, addedCount);
    }
    RAW.getAndAddLong(this, VALUE, addedValue);
  }

  public boolean isEmpty() {
    return (count | value) == 0;
  }

  public long takeCount() {
    return RAW.getAndSetLong(this, COUNT, 0);
  }

  public long takeValue() {
    return RAW.getAndSetLong(this, VALUE, 0);
  }
}
