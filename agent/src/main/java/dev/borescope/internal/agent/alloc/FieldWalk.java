package dev.borescope.internal.agent.alloc;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.platform.ThreadIds;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.code.Ownership;
import dev.borescope.jvmti.Classes;
import dev.borescope.jvmti.Jvmti;
import java.lang.ref.Reference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One walk over what static fields and threads' fields reach, in steps between which the
 * application runs on. It is breadth first, from the application's classes, then threads, then all
 * other classes. Local variables and soft and weak references are not followed.
 */
final class FieldWalk {
  private static final int BLOCK = 2048;
  private static final long LARGE_PRIME = 2_654_435_761L;
  private static final String OWN = "dev.borescope.internal.";

  /** Hears of each object once. */
  interface Visitor {
    void visit(Object object, int hash, Keeper keeper);
  }

  /**
   * @param keeper null unless the application declares it
   */
  private record Field(long id, @Nullable Keeper keeper) {}

  /** A piece of the queue. One array for all of it could be humongous, and start a collection. */
  private static final class Block {
    final Object[] objects = new Object[BLOCK];
    final Keeper[] keepers = new Keeper[BLOCK];
    int taken;
    int added;
  }

  /** All that may have bytes. */
  final List<Keeper> keepers = new ArrayList<>();

  private final Jvmti jvmti;
  private final Ownership ownership;
  private final Visitor visitor;
  private final IdentityHashMap<Class<?>, List<Field>> layouts = new IdentityHashMap<>();
  private final ArrayDeque<Block> queue = new ArrayDeque<>();
  private final Queue<Class<?>> roots;
  private final Queue<Class<?>> libraries = new ArrayDeque<>();
  private boolean hasThreads;
  private int objects;

  FieldWalk(Jvmti jvmti, List<Class<?>> loaded, Ownership ownership, Visitor visitor) {
    this.jvmti = jvmti;
    this.ownership = ownership;
    this.visitor = visitor;
    roots = new ArrayDeque<>(loaded);
  }

  /** Returns false once the walk is over. */
  boolean step() {
    if (objects == ObjectGraph.MAX_OBJECTS) {
      for (Block block : queue) {
        for (int index = block.taken; index < block.added; index++) {
          block.keepers[index].isCut = true;
          block.keepers[index].unvisited++;
        }
      }
      return false;
    }
    Block block = queue.peek();
    if (!roots.isEmpty()) {
      addRoot(roots.remove());
    } else if (block != null && block.taken == block.added) {
      queue.remove();
    } else if (block != null) {
      int index = block.taken++;
      expand(block.objects[index], block.keepers[index]);
    } else if (!hasThreads) {
      hasThreads = true;
      addThreads();
    } else if (!libraries.isEmpty()) {
      roots.addAll(libraries);
      libraries.clear();
    } else {
      return false;
    }
    return true;
  }

  private void addRoot(Class<?> type) {
    if (hasThreads || isApplication(type)) {
      addStatics(type);
    } else if (!isOpaque(type)) {
      libraries.add(type);
    }
  }

  private void addStatics(Class<?> type) {
    if (type.isArray() || !jvmti.classes().status(type).contains(Classes.Status.INITIALIZED)) {
      return;
    }
    for (long id : ObjectGraph.referencesOf(type, true)) {
      Keeper root = new Keeper(type, id);
      add(ObjectGraph.readStatic(type, id), root);
      if (root.bytes > 0) {
        keepers.add(root);
      }
    }
  }

  private void addThreads() {
    for (Thread thread : jvmti.threads().all()) {
      if (!Output.isOwnThread(thread)) {
        Keeper root = new Keeper(ThreadIdentity.poolOf(ThreadIds.nameOf(thread)));
        keepers.add(root);
        add(thread, root);
      }
    }
  }

  private void expand(Object object, Keeper keeper) {
    if (object instanceof Object[] array) {
      // In a scattered order, so that a walk that is cut has seen elements of every age.
      for (long step = 0; step < array.length && !keeper.isCut; step++) {
        add(array[(int) (step * LARGE_PRIME % array.length)], keeper);
      }
      return;
    }
    for (Field field : layoutOf(object.getClass())) {
      Object value = ObjectGraph.read(object, field.id);
      if (value != null) {
        add(value, field.keeper == null ? keeper : field.keeper.enterFrom(keeper));
      }
    }
  }

  private void add(@Nullable Object object, Keeper keeper) {
    if (object == null) {
      return;
    }
    if (objects == ObjectGraph.MAX_OBJECTS) {
      keeper.isCut = true;
      return;
    }
    int hash = System.identityHashCode(object);
    long size = ObjectGraph.sizeIfNew(object, hash);
    if (size == 0) {
      return;
    }
    objects++;
    keeper.bytes += size;
    visitor.visit(object, hash, keeper);
    if (object instanceof Object[] || !object.getClass().isArray()) {
      if (queue.isEmpty() || queue.getLast().added == BLOCK) {
        queue.add(new Block());
      }
      Block last = queue.getLast();
      last.objects[last.added] = object;
      last.keepers[last.added++] = keeper;
    }
  }

  private List<Field> layoutOf(Class<?> type) {
    List<Field> fields = layouts.get(type);
    if (fields == null) {
      fields = new ArrayList<>();
      if (type.getSuperclass() != null && !isOpaque(type)) {
        fields.addAll(layoutOf(type.getSuperclass()));
        boolean isNamed = isApplication(type);
        for (long id : ObjectGraph.referencesOf(type, false)) {
          Keeper keeper = isNamed ? new Keeper(type, id) : null;
          fields.add(new Field(id, keeper));
          if (keeper != null) {
            keepers.add(keeper);
          }
        }
      }
      layouts.put(type, fields);
    }
    return fields;
  }

  private boolean isApplication(Class<?> type) {
    return type.getClassLoader() != null
        && !type.isArray()
        && !isOpaque(type)
        && ownership.isApplication(type.getName());
  }

  /** Classes and loaders lead to much that never grows, and statics are roots already. */
  private static boolean isOpaque(Class<?> type) {
    return type == Reference.class
        || type == Class.class
        || type == ClassLoader.class
        || type.getName().startsWith(OWN);
  }
}
