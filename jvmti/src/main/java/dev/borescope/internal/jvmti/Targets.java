package dev.borescope.internal.jvmti;

import static java.util.Objects.requireNonNull;

import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.JvmtiException;

/** Sets and clears the breakpoint or the field watch that a subscription is for. */
final class Targets {
  private Targets() {}

  static void set(long env, Subscriber subscriber) {
    MemberImpl member = requireNonNull(subscriber.member);
    try {
      switch (subscriber.kind) {
        case BREAKPOINT ->
            Calls.SetBreakpoint(env, member.holder, member.id, subscriber.bytecodeIndex);
        case FIELD_ACCESS -> Calls.SetFieldAccessWatch(env, member.holder, member.id);
        default -> Calls.SetFieldModificationWatch(env, member.holder, member.id);
      }
    } catch (JvmtiException e) {
      // Only the JVM knows whether an earlier subscription's breakpoint has survived redefinition.
      if (e.error() != JvmtiError.DUPLICATE) {
        throw e;
      }
    }
  }

  static void clear(long env, Subscriber subscriber) {
    MemberImpl member = requireNonNull(subscriber.member);
    switch (subscriber.kind) {
      case BREAKPOINT ->
          Calls.ClearBreakpoint(env, member.holder, member.id, subscriber.bytecodeIndex);
      case FIELD_ACCESS -> Calls.ClearFieldAccessWatch(env, member.holder, member.id);
      default -> Calls.ClearFieldModificationWatch(env, member.holder, member.id);
    }
  }
}
