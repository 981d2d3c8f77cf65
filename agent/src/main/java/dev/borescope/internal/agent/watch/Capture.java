package dev.borescope.internal.agent.watch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.borescope.internal.agent.core.Outbox;
import dev.borescope.internal.agent.trace.Values;
import dev.borescope.internal.model.watch.Snapshot;
import dev.borescope.internal.model.watch.Snapshot.Extent;
import dev.borescope.internal.model.watch.Snapshot.Shape;
import dev.borescope.internal.options.trace.TextMask;
import dev.borescope.internal.options.watch.WatchOptions;
import dev.borescope.internal.recording.control.WatchStream;
import dev.borescope.internal.recording.control.WatchWriter;
import java.io.IOException;
import java.lang.reflect.Array;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies one call's values into a message. It reads fields and runs none of the application's code.
 * The depth, the limits on elements and characters, and a limit of bytes bound its work, whatever
 * the objects are. For a thread at {@link AgentWork}.
 */
final class Capture {
  /** Of a call, shared evenly among its values, so that a huge one crowds out no other. */
  private static final int MAX_BYTES = Math.min(512 << 10, Outbox.CAPACITY / 2);

  /** What is still read of a string once the bytes are spent. */
  private static final int LAST_CHARS = 32;

  /** Enough for the digits of a BigInteger of 2,048 bits. */
  private static final int SUMMARY_ITEMS = 64;

  final WatchWriter out = new WatchWriter();

  private final WatchOptions options;
  private final Layouts layouts;
  private final WatchMasks masks;
  private final int bytesPerValue;

  /** The objects that are open, the outermost first. */
  private final List<Object> open = new ArrayList<>();

  private int limit;

  Capture(WatchOptions options, Layouts layouts, WatchMasks masks, int values) {
    this.options = options;
    this.layouts = layouts;
    this.masks = masks;
    bytesPerValue = MAX_BYTES / values;
  }

  /** Adds a receiver, an argument or a result, whose type is as in a {@link Field}. */
  void add(char type, long bits, @Nullable Object value, int depth) throws IOException {
    limit = out.size() + bytesPerValue;
    if (type == Field.REFERENCE) {
      value(value, depth, options.items);
    } else {
      out.primitive(type, bits);
    }
  }

  /** Adds no more than an object's class and identity. */
  void addMasked(Object value) throws IOException {
    out.beginInstance(
        value.getClass().getTypeName(),
        System.identityHashCode(value),
        Shape.OBJECT,
        Snapshot.NO_SIZE);
    if (value instanceof Throwable) {
      out.field("message");
      out.masked();
    }
    out.endInstance(value instanceof Throwable ? Extent.WHOLE : Extent.CLOSED);
  }

  private void value(@Nullable Object value, int depth, int items) throws IOException {
    if (value == null) {
      out.nullValue();
    } else if (value instanceof String text) {
      text("java.lang.String", text, text.length());
    } else if (value instanceof Enum<?> constant) {
      out.constant(constant.getDeclaringClass().getName(), constant.name());
    } else if (value instanceof Class<?> type) {
      out.constant("java.lang.Class", type.getTypeName());
    } else if ("ZBCSIJFD".indexOf(Values.tagOf(value)) >= 0) {
      out.primitive((char) Values.tagOf(value), Values.bitsOf(value));
    } else if (masks.hides(value)) {
      if (value instanceof Throwable) {
        addMasked(value);
      } else {
        out.masked();
      }
    } else if (!addsAsText(value, depth)) {
      instance(value, depth, items);
    }
  }

  /** Reads on past what is shown, since a mask may fit what begins there. */
  private boolean addsAsText(Object value, int depth) throws IOException {
    int most = options.chars + TextMask.SEARCHED_CHARS;
    if (value instanceof char[] chars && depth > 0) {
      text("char[]", new String(chars, 0, Math.min(chars.length, most)), chars.length);
    } else if (value instanceof byte[] bytes && depth > 0) {
      text("byte[]", new String(bytes, 0, Math.min(bytes.length, most), ISO_8859_1), bytes.length);
    } else if ((value instanceof StringBuilder || value instanceof StringBuffer)
        && layouts.reference(value, "value") instanceof byte[] bytes) {
      int coder = (int) layouts.number(value, "coder") & 1;
      int length = (int) Math.min(layouts.number(value, "count"), bytes.length >> coder);
      char[] chars = new char[Math.max(0, Math.min(length, most))];
      for (int index = 0; index < chars.length; index++) {
        chars[index] = RawText.charAt(bytes, coder, index);
      }
      text(value.getClass().getName(), new String(chars), length);
    } else {
      return false;
    }
    return true;
  }

  private void text(String type, String text, int size) throws IOException {
    int shown =
        Math.min(text.length(), isSpent() ? Math.min(LAST_CHARS, options.chars) : options.chars);
    if (shown > 0 && shown < text.length() && Character.isHighSurrogate(text.charAt(shown - 1))) {
      shown--;
    }
    if (masks.hidesText(text, shown)) {
      out.masked();
    } else {
      out.chars(type, text.substring(0, shown), size);
    }
  }

  private void instance(Object object, int depth, int items) throws IOException {
    Layout layout = layouts.get(object.getClass());
    boolean isArray = object.getClass().isArray();
    Elements elements = layout.storage == null ? null : Elements.of(object, layouts);
    long size =
        isArray ? Array.getLength(object) : elements == null ? Snapshot.NO_SIZE : elements.size();
    Shape shape =
        elements != null && elements.isMap
            ? Shape.MAP
            : isArray || elements != null ? Shape.SEQUENCE : Shape.OBJECT;
    out.beginInstance(layout.typeName, System.identityHashCode(object), shape, size);
    if (isOpen(object)) {
      out.endInstance(Extent.CYCLE);
      return;
    } else if (isSpent()
        || open.size() == WatchStream.MAX_NESTING
        || (depth == 0 && layout.summary.isEmpty())) {
      out.endInstance(Extent.CLOSED);
      return;
    }
    open.add(object);
    for (Field field : layout.summary) {
      boolean isDigits = field.descriptor().equals("[I") || field.descriptor().equals("[B");
      field(object, field, isDigits ? 1 : depth, isDigits ? SUMMARY_ITEMS : items);
      // A URI's parts stand in for a text that it has not made yet, and would get around its mask.
      if (object instanceof URI && layouts.reference(object, "string") != null) {
        break;
      }
    }
    boolean isWhole = depth > 0 || layout.shown.isEmpty();
    if (depth > 0) {
      // What a wrapper holds may be the application's own collection.
      for (Field field : layout.storage != null && elements == null ? layout.all() : layout.shown) {
        field(object, field, depth - 1, items);
      }
    }
    if (isArray) {
      isWhole = array(object, layout.elementType, depth - 1, items);
    } else if (elements != null) {
      isWhole = elements.walk(0, new Items(elements.isMap, depth - 1, items));
    }
    open.remove(open.size() - 1);
    out.endInstance(isWhole ? Extent.WHOLE : Extent.CUT);
  }

  private void field(Object object, Field field, int depth, int items) throws IOException {
    out.field(field.name());
    if (masks.hidesField(field)) {
      out.masked();
    } else if (field.type() != Field.REFERENCE) {
      out.primitive(field.type(), field.bits(object));
    } else if (object.getClass() == NullPointerException.class && field.name().equals("message")) {
      // The JVM words what was null only when it is asked, and this class's code is the JDK's.
      value(((NullPointerException) object).getMessage(), depth, items);
    } else {
      value(field.reference(object), depth, items);
    }
  }

  /** Returns whether that was all of it. */
  private boolean array(Object array, char type, int depth, int items) throws IOException {
    int length = Array.getLength(array);
    int index = 0;
    for (; index < Math.min(length, items) && !isSpent(); index++) {
      if (array instanceof Object[] objects) {
        value(objects[index], depth, items);
      } else {
        out.primitive(type, Field.bitsAt(array, index));
      }
    }
    return index == length;
  }

  private final class Items implements Elements.Sink {
    private final boolean areEntries;
    private final int depth;
    private final int most;
    private int count;

    Items(boolean areEntries, int depth, int most) {
      this.areEntries = areEntries;
      this.depth = depth;
      this.most = most;
    }

    @Override
    public boolean accept(@Nullable Object element, @Nullable Object value) throws IOException {
      if (count++ == most || isSpent()) {
        return false;
      }
      value(element, depth, most);
      if (areEntries) {
        value(value, depth, most);
      }
      return true;
    }
  }

  /** By identity, since equals is the application's. */
  private boolean isOpen(Object object) {
    for (int index = 0; index < open.size(); index++) {
      if (open.get(index) == object) {
        return true;
      }
    }
    return false;
  }

  private boolean isSpent() {
    return out.size() > limit;
  }
}
