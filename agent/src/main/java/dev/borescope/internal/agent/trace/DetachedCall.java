package dev.borescope.internal.agent.trace;

import dev.borescope.internal.boot.TraceProbe;
import org.jspecify.annotations.Nullable;

/**
 * A call of a virtual thread for which there is no room to keep a stack. Its entry and exit are
 * recorded, and a reader pairs them. One instance serves all such calls of a method.
 */
final class DetachedCall extends TraceProbe.Token {
  private final Engine engine;
  private final int kind;
  private final int id;

  DetachedCall(Engine engine, int kind, int id) {
    this.engine = engine;
    this.kind = kind;
    this.id = id;
  }

  boolean isOf(int otherKind, int otherId) {
    return kind == otherKind && id == otherId;
  }

  @Override
  public void onExit(char type, long bits, @Nullable Object object) {
    ThreadTrace thread = engine.current();
    if (thread != null) {
      thread.exitDetached(kind, id, type, bits, object);
    }
  }
}
