package dev.borescope.internal.boot;

import jdk.internal.vm.annotation.DontInline;
import org.jspecify.annotations.Nullable;

/**
 * What a watched method calls as it begins: {@code test} for each comparison of its receiver or an
 * argument, then {@link #begin} with their results. The token goes on through the steps of {@link
 * TraceProbe}. Nothing that goes wrong behind a probe reaches the application.
 *
 * <p>A site is a watch's serial number, shifted, and a method's number in that watch. So a probe
 * that an earlier watch had to leave in finds no owner.
 */
public abstract class WatchProbe {
  public static final int METHOD_BITS = 14;

  private static final int SLOTS = 16;
  private static final int SERIAL_MASK = Integer.MAX_VALUE >>> METHOD_BITS;

  private static volatile @Nullable WatchProbe[] installed = new WatchProbe[SLOTS];
  private static int lastSerial;

  private int serial;

  /** Roughly how many calls were lost for want of stack or heap. */
  public long failures;

  protected WatchProbe() {}

  /** Takes a double's or a float's bits as those of a double. */
  protected abstract boolean onTest(int method, int comparison, long bits, @Nullable Object object);

  /** The truth has a bit for each comparison that holds. */
  protected abstract TraceProbe.@Nullable Token onBegin(
      int method, int truth, @Nullable Object receiver);

  protected abstract void onFailure(Throwable cause);

  /** Returns the site of its method 0, or -1 if too many are installed. */
  public static synchronized int install(WatchProbe probe) {
    for (int tried = 0; tried < SLOTS; tried++) {
      lastSerial = (lastSerial + 1) & SERIAL_MASK;
      if (installed[lastSerial % SLOTS] == null) {
        probe.serial = lastSerial;
        put(lastSerial, probe);
        return lastSerial << METHOD_BITS;
      }
    }
    return -1;
  }

  /** Allocates nothing. */
  public static synchronized void remove(WatchProbe probe) {
    if (installed[probe.serial % SLOTS] == probe) {
      put(probe.serial, null);
    }
  }

  public static int test(int value, int site, int comparison) {
    return test(site, comparison, value, null);
  }

  public static int test(long value, int site, int comparison) {
    return test(site, comparison, value, null);
  }

  public static int test(double value, int site, int comparison) {
    return test(site, comparison, Double.doubleToRawLongBits(value), null);
  }

  public static int test(@Nullable Object value, int site, int comparison) {
    return test(site, comparison, 0, value);
  }

  @DontInline
  public static @Nullable Object begin(int truth, @Nullable Object receiver, int site) {
    WatchProbe probe = installed[(site >>> METHOD_BITS) % SLOTS];
    if (probe == null || probe.serial != site >>> METHOD_BITS) {
      return null;
    }
    try {
      return probe.onBegin(site & ((1 << METHOD_BITS) - 1), truth, receiver);
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      probe.failures++;
      try {
        probe.onFailure(e);
      } catch (RuntimeException | VirtualMachineError | LinkageError fullStack) {
        // It has been counted.
      }
      return null;
    }
  }

  @DontInline
  private static int test(int site, int comparison, long bits, @Nullable Object object) {
    WatchProbe probe = installed[(site >>> METHOD_BITS) % SLOTS];
    if (probe == null || probe.serial != site >>> METHOD_BITS) {
      return 0;
    }
    try {
      int method = site & ((1 << METHOD_BITS) - 1);
      return probe.onTest(method, comparison, bits, object) ? 1 << comparison : 0;
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      probe.failures++;
      try {
        probe.onFailure(e);
      } catch (RuntimeException | VirtualMachineError | LinkageError fullStack) {
        // It has been counted.
      }
      return 0;
    }
  }

  /** Storing the array again publishes the change. */
  private static void put(int serial, @Nullable WatchProbe probe) {
    @Nullable WatchProbe[] probes = installed;
    probes[serial % SLOTS] = probe;
    installed = probes;
  }
}
