package dev.borescope.internal.formats.jfr.write;

import dev.borescope.internal.formats.jfr.Jfr;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.Timeline;
import dev.borescope.internal.model.stacks.Frame;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.stacks.StackTree;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The constants of the current chunk, by key. A key never changes its meaning within a file, since
 * the JDK's reader takes one that it met in the last chunk to be the same.
 */
final class Constants {
  static final long NULL = 0;

  private static final int EVENT_ID = 1;
  private static final int UNKNOWN = -1;

  /** By key. The keys are async-profiler's, which jfr-converter relies on. */
  private static final Map<Integer, String> FRAME_TYPES =
      Map.of(
          0,
          "Interpreted",
          1,
          "JIT compiled",
          2,
          "Inlined",
          3,
          "Native",
          4,
          "C++",
          6,
          "C1 compiled");

  private final Map<Type, Pool> pools = new EnumMap<>(Type.class);

  /** By key. jfr-converter wants these keys small. */
  private final List<String> states = new ArrayList<>(List.of(Jfr.CPU_STATE));

  private long lastKey;
  private long lastThreadId = ThreadIdentity.KERNEL_ID_LIMIT;

  private static final class Pool {
    final Map<Object, Long> keys = new HashMap<>();
    final Bytes entries = new Bytes();
  }

  /** The lane's number tells threads of one name apart. */
  long thread(int number, Timeline.Lane lane) {
    return keyOf(
        Type.THREAD,
        List.of(number, lane),
        () -> {
          // JMC takes threads with one id to be one thread.
          long id = lane.kernelId() == ThreadIdentity.NO_ID ? ++lastThreadId : lane.kernelId();
          return new Bytes()
              .text(lane.thread())
              .number(id)
              .text(lane.thread())
              .numbers(lane.javaId(), lane.virtual() ? 1 : 0);
        });
  }

  /** Within a chunk the tree must stay the same. */
  long stack(StackTree tree, int stack) {
    return keyOf(
        Type.STACK,
        stack,
        () -> {
          Bytes frames = new Bytes();
          int depth = 0;
          for (int node = stack; node != StackTree.ROOT; node = tree.parent(node), depth++) {
            Frame frame = tree.leaf(node);
            int line = frame.line() == Frame.NO_LINE ? UNKNOWN : frame.line();
            // The JDK writes an int as its 32 bits.
            frames.numbers(
                method(frame.method()), Integer.toUnsignedLong(line), 0, frameType(frame.kind()));
          }
          return new Bytes().numbers(0, depth).append(frames);
        });
  }

  /** As in async-profiler's files, the class of a native function is its library. */
  long method(Method method) {
    return keyOf(
        Type.METHOD,
        method,
        () -> {
          boolean isNative = method.className().isEmpty();
          String descriptor =
              isNative || method.descriptor().isEmpty() ? Jfr.NO_DESCRIPTOR : method.descriptor();
          long owner = named(isNative ? method.file() : Jfr.internalName(method.className()));
          return new Bytes().numbers(owner, symbol(method.name()), symbol(descriptor), 0, 0);
        });
  }

  /** Takes a name such as {@code a.B[]}, or an empty one for none. */
  long type(String typeName) {
    return typeName.isEmpty() ? NULL : named(Jfr.internalName(typeName));
  }

  long state(String name) {
    if (!states.contains(name)) {
      states.add(name);
    }
    return states.indexOf(name);
  }

  int size() {
    return pools.values().stream().mapToInt(pool -> pool.entries.size()).sum();
  }

  /** Returns the event that holds them, and begins those of the next chunk. */
  Bytes take() {
    // After its type come its start, its length, the way to an earlier one, and its flags.
    Bytes event = new Bytes().numbers(EVENT_ID, 0, 0, 0, 1, pools.size() + 2L);
    event.numbers(Type.FRAME_TYPE.id(), FRAME_TYPES.size());
    FRAME_TYPES.keySet().stream()
        .sorted()
        .forEach(key -> event.number(key).text(FRAME_TYPES.getOrDefault(key, "")));
    event.numbers(Type.STATE.id(), states.size());
    for (int key = 0; key < states.size(); key++) {
      event.number(key).text(states.get(key));
    }
    pools.forEach((type, pool) -> event.numbers(type.id(), pool.keys.size()).append(pool.entries));
    pools.clear();
    // After new metadata the JDK reads an empty text as null, if it is the first that it parses.
    symbol(Jfr.NO_DESCRIPTOR);
    return new Bytes().event(event);
  }

  /** The format has no frame of unknown kind, and most that run are compiled. */
  private static int frameType(FrameKind kind) {
    return switch (kind) {
      case INTERPRETED -> 0;
      case C2, JAVA -> 1;
      case INLINED -> 2;
      case NATIVE_METHOD -> 3;
      case STUB, NATIVE, BROKEN, MISSED, THREAD -> 4;
      case C1 -> 6;
    };
  }

  private long named(String internalName) {
    return keyOf(
        Type.CLASS,
        internalName,
        () -> {
          int slash = internalName.startsWith("[") ? 0 : Math.max(0, internalName.lastIndexOf('/'));
          String path = internalName.substring(0, slash);
          long inPackage = keyOf(Type.PACKAGE, path, () -> new Bytes().number(symbol(path)));
          return new Bytes().numbers(NULL, symbol(internalName), inPackage, 0);
        });
  }

  long symbol(String text) {
    return keyOf(Type.SYMBOL, text, () -> new Bytes().text(text));
  }

  private long keyOf(Type type, Object identity, Supplier<Bytes> fields) {
    Pool pool = pools.computeIfAbsent(type, absent -> new Pool());
    Long key = pool.keys.get(identity);
    if (key == null) {
      key = ++lastKey;
      pool.keys.put(identity, key);
      pool.entries.number(key).append(fields.get());
    }
    return key;
  }
}
