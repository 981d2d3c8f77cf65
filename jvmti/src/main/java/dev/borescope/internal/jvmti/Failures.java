package dev.borescope.internal.jvmti;

import static dev.borescope.jvmti.Capability.ACCESS_LOCAL_VARIABLES;
import static dev.borescope.jvmti.Capability.FORCE_EARLY_RETURN;
import static dev.borescope.jvmti.Capability.GENERATE_BREAKPOINT_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_EARLY_CLASS_HOOK_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_EARLY_VMSTART;
import static dev.borescope.jvmti.Capability.GENERATE_EXCEPTION_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_FIELD_ACCESS_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_FIELD_MODIFICATION_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_FRAME_POP_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_METHOD_ENTRY_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_METHOD_EXIT_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS;
import static dev.borescope.jvmti.Capability.GENERATE_SINGLE_STEP_EVENTS;
import static dev.borescope.jvmti.Capability.GET_CURRENT_CONTENDED_MONITOR;
import static dev.borescope.jvmti.Capability.GET_OWNED_MONITOR_INFO;
import static dev.borescope.jvmti.Capability.GET_OWNED_MONITOR_STACK_DEPTH_INFO;
import static dev.borescope.jvmti.Capability.GET_SOURCE_DEBUG_EXTENSION;
import static dev.borescope.jvmti.Capability.MAINTAIN_ORIGINAL_METHOD_ORDER;
import static dev.borescope.jvmti.Capability.POP_FRAME;
import static dev.borescope.jvmti.Capability.SUPPORT_VIRTUAL_THREADS;
import static dev.borescope.jvmti.Capability.SUSPEND;

import dev.borescope.jvmti.Capability;
import dev.borescope.jvmti.JvmtiError;
import dev.borescope.jvmti.JvmtiException;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the exceptions, with messages that say what to do. Loaded at the first failure. */
final class Failures {
  private static final Set<Capability> AT_LOAD =
      EnumSet.of(
          GENERATE_FIELD_MODIFICATION_EVENTS,
          GENERATE_FIELD_ACCESS_EVENTS,
          GET_OWNED_MONITOR_INFO,
          GET_CURRENT_CONTENDED_MONITOR,
          POP_FRAME,
          GET_SOURCE_DEBUG_EXTENSION,
          ACCESS_LOCAL_VARIABLES,
          MAINTAIN_ORIGINAL_METHOD_ORDER,
          GENERATE_SINGLE_STEP_EVENTS,
          GENERATE_EXCEPTION_EVENTS,
          GENERATE_FRAME_POP_EVENTS,
          GENERATE_BREAKPOINT_EVENTS,
          GENERATE_METHOD_ENTRY_EVENTS,
          GENERATE_METHOD_EXIT_EVENTS,
          FORCE_EARLY_RETURN,
          GET_OWNED_MONITOR_STACK_DEPTH_INFO,
          GENERATE_EARLY_VMSTART,
          GENERATE_EARLY_CLASS_HOOK_EVENTS);
  private static final Set<Capability> ONE_HOLDER =
      EnumSet.of(
          GENERATE_FIELD_MODIFICATION_EVENTS,
          GENERATE_FIELD_ACCESS_EVENTS,
          GENERATE_BREAKPOINT_EVENTS,
          SUSPEND,
          GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS);
  private static final String AT_LOAD_REMEDY =
      "name it under Borescope-Capabilities in the jar's manifest, and load the agent as the JVM starts"
          + " (for Jvmti.open, start it with -agentpath:libborescope.so=capabilities=all)";

  private Failures() {}

  /** Called from {@code bridge.c}, with the JVM's own name for the error if it has one. */
  static void raise(String function, int code, @Nullable String name) {
    JvmtiError error = JvmtiError.INTERNAL;
    for (JvmtiError known : JvmtiError.values()) {
      if (known.code() == code) {
        error = known;
      }
    }
    if (error == JvmtiError.INVALID_ENVIRONMENT) {
      throw closed();
    }
    String named = name == null ? "JVMTI_ERROR_" + error : name;
    throw new JvmtiException(error, function + " failed: " + named + " (" + code + ")");
  }

  static RuntimeException closed() {
    return new JvmtiException(JvmtiError.INVALID_ENVIRONMENT, "the JVMTI environment is closed");
  }

  static RuntimeException noEnvironment() {
    return new JvmtiException(
        JvmtiError.NOT_AVAILABLE,
        "no JVMTI environment can be opened: "
            + Dispatcher.MAX_ENVIRONMENTS
            + " are open, or the JVM is ending");
  }

  static RuntimeException tooOld(String what, int release) {
    return new JvmtiException(
        JvmtiError.NOT_AVAILABLE,
        what
            + " needs JDK "
            + release
            + " or later, and this is JDK "
            + Runtime.version().feature());
  }

  static RuntimeException missing(Capability capability) {
    if (isTooNew(capability)) {
      return unavailable(capability);
    }
    String remedy =
        AT_LOAD.contains(capability)
            ? AT_LOAD_REMEDY
            : "call Jvmti.addCapabilities, or name it under Borescope-Capabilities in the jar's manifest";
    return new JvmtiException(
        JvmtiError.MUST_POSSESS_CAPABILITY,
        "the capability " + capability + " is needed; " + remedy);
  }

  static RuntimeException unavailable(Capability capability) {
    if (isTooNew(capability)) {
      return tooOld("the capability " + capability, 21);
    }
    String held = "another agent or a debugger holds it, and the JVM allows one holder";
    String late = "the JVM grants it only at load; " + AT_LOAD_REMEDY;
    String reason = "this JVM does not offer it";
    if (ONE_HOLDER.contains(capability)) {
      boolean surelyHeld =
          !AT_LOAD.contains(capability) || Dispatcher.anyEnvironmentHolds(capability);
      reason = surelyHeld ? held : "either " + held + ", or " + late;
    } else if (AT_LOAD.contains(capability)) {
      reason = late;
    }
    return new JvmtiException(
        JvmtiError.NOT_AVAILABLE, "the capability " + capability + " cannot be had: " + reason);
  }

  private static boolean isTooNew(Capability capability) {
    return capability == SUPPORT_VIRTUAL_THREADS && Runtime.version().feature() < 21;
  }

  /** Whether a call failed only because the JVM is ending or the environment has closed. */
  static boolean isShutdown(Throwable failure) {
    return failure instanceof JvmtiException refusal
        && (refusal.error() == JvmtiError.WRONG_PHASE
            || refusal.error() == JvmtiError.INVALID_ENVIRONMENT);
  }
}
