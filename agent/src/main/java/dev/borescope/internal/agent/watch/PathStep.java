package dev.borescope.internal.agent.watch;

import dev.borescope.internal.agent.instrument.ClassCache;
import dev.borescope.internal.agent.trace.Values;
import dev.borescope.internal.model.watch.Snapshot;
import dev.borescope.internal.options.watch.Comparison;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** One step of a comparison's path, and how it is taken from an object of each class. */
final class PathStep extends ClassCache<PathStep.Access> {
  // How the step is taken. The first four call only intrinsics.
  static final int FIELD = 0;
  static final int ARRAY_LENGTH = 1;
  static final int STRING_LENGTH = 2;
  static final int ARRAY_ELEMENT = 3;
  static final int SIZE = 4;
  static final int ELEMENT = 5;
  static final int IMPOSSIBLE = 6;

  /** What {@link #element} gives if there is none. */
  static final Object NONE = new Object();

  /**
   * @param type of the step's value, as in a {@link Field}
   */
  record Access(int how, char type, @Nullable Field field, @Nullable Shortcut shortcut) {
    Access(int how, char type, @Nullable Field field) {
      this(how, type, field, null);
    }
  }

  /** Negative unless the step is an index. */
  final long index;

  private final String path;
  private final String name;
  private final @Nullable Object key;
  private final Layouts layouts;
  private final Notes notes;

  PathStep(Comparison.Step step, String path, Layouts layouts, Notes notes) {
    this.path = path;
    name = step.field();
    key = step.key();
    index = key instanceof Long number ? number : -1;
    this.layouts = layouts;
    this.notes = notes;
  }

  /** Whether the name also gives the length of what has no such field. */
  static boolean isSize(String name) {
    return name.equals("size") || name.equals("length");
  }

  @Override
  protected Access compute(Class<?> type) {
    Layout layout = layouts.get(type);
    if (key != null) {
      if (type.isArray() && key instanceof Long) {
        return new Access(ARRAY_ELEMENT, layout.elementType, null);
      } else if (layout.storage != null) {
        return new Access(
            ELEMENT, Field.REFERENCE, null, Shortcut.of(type, layout, layout.storage, key));
      }
      notes.add(
          path
              + " is no match where it meets "
              + layout.typeName
              + ", whose elements cannot be read");
      return new Access(IMPOSSIBLE, Field.REFERENCE, null);
    }
    Field field = layout.field(name);
    if (field != null) {
      return new Access(FIELD, field.type(), field);
    } else if (isSize(name) && (type.isArray() || type == String.class)) {
      return new Access(type.isArray() ? ARRAY_LENGTH : STRING_LENGTH, 'I', null);
    } else if (isSize(name) && layout.storage != null) {
      return new Access(SIZE, 'J', null);
    }
    notes.add(
        layout.typeName + " has no field '" + name + "', so " + path + " is no match for it",
        name,
        layout.names());
    return new Access(IMPOSSIBLE, Field.REFERENCE, null);
  }

  /** {@link Snapshot#NO_SIZE} if it is not known. */
  long size(Object collection) {
    AgentWork work = AgentWork.begin();
    if (work == null) {
      return Snapshot.NO_SIZE;
    }
    try {
      Elements elements = Elements.of(collection, layouts);
      long size = elements == null ? Snapshot.NO_SIZE : elements.size();
      if (size == Snapshot.NO_SIZE) {
        noteUnreadable(collection, "size");
      }
      return size;
    } finally {
      work.end();
    }
  }

  /** The element at the index, or a map's value for the key. */
  @Nullable Object element(Object collection) {
    AgentWork work = AgentWork.begin();
    if (work == null) {
      return NONE;
    }
    try {
      Elements elements = Elements.of(collection, layouts);
      if (elements == null || (!elements.isMap && index < 0)) {
        noteUnreadable(collection, "element");
        return NONE;
      }
      Search search = new Search(elements.isMap);
      elements.walk(elements.isMap ? 0 : index, search);
      if (elements.wasTooLong()) {
        notes.add(path + " is no match in a collection that is too large to search");
      }
      return search.found;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      work.end();
    }
  }

  private void noteUnreadable(Object collection, String what) {
    notes.add(
        path
            + " is no match where it meets "
            + collection.getClass().getName()
            + ", since that "
            + what
            + " cannot be read");
  }

  /** Compares keys itself, since their own methods are the application's. */
  private final class Search implements Elements.Sink {
    private final boolean byKey;
    @Nullable Object found = NONE;

    Search(boolean byKey) {
      this.byKey = byKey;
    }

    @Override
    public boolean accept(@Nullable Object element, @Nullable Object value) {
      if (byKey && !isKey(element)) {
        return true;
      }
      found = byKey ? value : element;
      return false;
    }

    private boolean isKey(@Nullable Object element) {
      if (key instanceof String text) {
        return text.equals(element instanceof Enum<?> constant ? constant.name() : element);
      }
      return element != null
          && "BSIJ".indexOf(Values.tagOf(element)) >= 0
          && Values.bitsOf(element) == index;
    }
  }
}
