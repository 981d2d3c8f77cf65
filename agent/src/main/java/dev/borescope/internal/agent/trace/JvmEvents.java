package dev.borescope.internal.agent.trace;

import static dev.borescope.internal.options.trace.Tracepoints.*;

import dev.borescope.internal.agent.instrument.RawAccess;
import dev.borescope.internal.agent.vitals.JvmLog;
import dev.borescope.internal.agent.vitals.LogListener;
import dev.borescope.internal.boot.NativeProbe;
import dev.borescope.internal.jvmti.Environment;
import dev.borescope.internal.jvmti.Observer;
import dev.borescope.internal.jvmti.Observers;
import dev.borescope.internal.memory.FullHeap;
import dev.borescope.internal.memory.RawListener;
import dev.borescope.internal.recording.bore.Bore;
import dev.borescope.jvmti.Capability;
import dev.borescope.jvmti.DirectEvent;
import dev.borescope.jvmti.Event;
import dev.borescope.jvmti.JvmMethod;
import dev.borescope.jvmti.Jvmti;
import dev.borescope.jvmti.JvmtiException;
import dev.borescope.jvmti.Listener;
import dev.borescope.jvmti.QueuedEvent;
import dev.borescope.jvmti.Subscription;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fires the tracepoints that JVMTI's events stand behind. Only those that are on cost anything. */
final class JvmEvents implements Listener<Event>, Observer, LogListener {
  private static final int SAMPLE_BYTES = 512 << 10;

  private final Engine engine;
  private final Jvmti jvmti = Environment.open("borescope");
  private final Map<Integer, Subscription> subscriptions = new HashMap<>();
  private long pauseStart;

  JvmEvents(Engine engine, Listener<DirectEvent.VmDeath> atExit) {
    this.engine = engine;
    // Resolves its text, which a thread that ends in a full heap could not.
    Bore.isOwnThread(Thread.currentThread().getName());
    jvmti.events().subscribe(DirectEvent.VmDeath.class, atExit);
  }

  void follow(Plan plan) {
    for (int index = METHOD_POINTS; index < COUNT; index++) {
      boolean wanted =
          plan.routes[index] != 0
              || (index == GC_START && plan.routes[GC_END] != 0)
              || (index == GC_END && plan.routes[HEAP_SIZE] != 0)
              || (index == OBJECT_SAMPLE && plan.routes[ARRAY_SAMPLE] != 0);
      if (!wanted && subscriptions.containsKey(index)) {
        subscriptions.remove(index).close();
        if (index == OBJECT_SAMPLE) {
          jvmti.relinquishCapabilities(Capability.GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS);
        }
      } else if (wanted && !subscriptions.containsKey(index)) {
        subscribe(index);
      }
    }
    Observers.install(plan.wants(JVMTI_CALL) || plan.wants(JVMTI_EVENT) ? this : null);
    NativeProbe.traceLookups(plan.wants(JNI_LOOKUP) ? JNI_LOOKUP : 0);
    JvmLog.listen(
        plan.wants(SAFEPOINT) || plan.wants(DEOPTIMISED) ? this : null, plan.wants(DEOPTIMISED));
  }

  void close() {
    Observers.install(null);
    NativeProbe.traceLookups(0);
    JvmLog.listen(null, false);
    jvmti.close();
  }

  @Override
  public void called(String agent, String function, int error) {
    engine.relay(JVMTI_CALL, System.nanoTime(), agent, function, error);
  }

  @Override
  public void delivering(String agent, String event) {
    engine.relay(JVMTI_EVENT, System.nanoTime(), agent, event);
  }

  @Override
  public void onEvent(Event event) {
    if (event instanceof QueuedEvent queued) {
      onQueued(queued, queued.nanoTime());
    } else if (event instanceof DirectEvent.SampledObjectAlloc it) {
      Class<?> type = it.type();
      engine.fire(
          type.isArray() ? ARRAY_SAMPLE : OBJECT_SAMPLE,
          System.nanoTime(),
          type.getTypeName(),
          it.size());
    }
  }

  @Override
  public void safepoint(long nanoTime, String operation, long nanos, long reachingNanos) {
    engine.relay(SAFEPOINT, nanoTime, operation, nanos / 1000, reachingNanos / 1000);
  }

  @Override
  public void discarded(long nanoTime, String method, String how) {
    engine.relay(DEOPTIMISED, nanoTime, method, how);
  }

  /** Fires one tracepoint on the application's threads, in a full heap too. */
  private final class Direct extends RawListener {
    private final int tracepoint;

    Direct(int tracepoint) {
      this.tracepoint = tracepoint;
    }

    @Override
    public void onEvent(Object subject, long value) {
      if (tracepoint == BLOCK || tracepoint == UNBLOCK) {
        engine.fireNow(tracepoint, subject, 'V', 0);
      } else if (tracepoint == WAIT || tracepoint == WAITED) {
        engine.fireNow(tracepoint, subject, tracepoint == WAIT ? 'J' : 'Z', value);
      } else if (tracepoint == VIRTUAL_START || tracepoint == VIRTUAL_END) {
        engine.fireNow(tracepoint, null, 'J', RawAccess.idOf((Thread) subject));
      } else if (subject instanceof Class<?> type) {
        fireClass(type);
      } else {
        String name = ((Thread) subject).getName();
        if (name != null && !Bore.isOwnThread(name)) {
          engine.fireNow(tracepoint, name, 'V', 0);
        }
      }
    }

    private void fireClass(Class<?> type) {
      FullHeap.check();
      if (tracepoint == CLASS_LOAD) {
        engine.fire(tracepoint, System.nanoTime(), type.getName(), type.getClassLoader());
      } else {
        engine.fireNow(tracepoint, type.getName(), 'V', 0);
      }
    }
  }

  private void onQueued(QueuedEvent event, long time) {
    if (event instanceof QueuedEvent.GarbageCollectionStart) {
      pauseStart = time;
      engine.relay(GC_START, time);
    } else if (event instanceof QueuedEvent.GarbageCollectionFinish) {
      Runtime heap = Runtime.getRuntime();
      engine.relay(GC_END, time, pauseStart == 0 ? 0 : (time - pauseStart) / 1000);
      engine.relay(
          HEAP_SIZE,
          time,
          heap.totalMemory() - heap.freeMemory(),
          heap.totalMemory(),
          heap.maxMemory());
    } else if (event instanceof QueuedEvent.ResourceExhausted it) {
      engine.relay(EXHAUSTED, time, it.description());
    } else if (event instanceof QueuedEvent.ClassUnload it) {
      engine.relay(CLASS_UNLOAD, time, it.internalName().replace('/', '.'));
    } else if (event instanceof QueuedEvent.CompiledMethodLoad it) {
      engine.relay(CODE_LOAD, time, nameOf(it.method().orElse(null)), it.codeSize(), it.codeId());
    } else if (event instanceof QueuedEvent.CompiledMethodUnload it) {
      engine.relay(CODE_UNLOAD, time, it.codeId());
    } else if (event instanceof QueuedEvent.DynamicCodeGenerated it) {
      engine.relay(STUB, time, it.name(), it.codeSize());
    }
  }

  private static String nameOf(@Nullable JvmMethod method) {
    return method == null
        ? "an unloaded method"
        : method.declaringClass().getName() + '.' + method.name() + method.descriptor();
  }

  private void subscribe(int index) {
    Class<? extends Event> type = eventOf(index);
    if (type == null || (index == OBJECT_SAMPLE && !claimSampler())) {
      return;
    }
    if (index == GC_START || index == GC_END) {
      jvmti.addCapabilities(Capability.GENERATE_GARBAGE_COLLECTION_EVENTS);
    } else if (index == CODE_LOAD || index == CODE_UNLOAD) {
      jvmti.addCapabilities(Capability.GENERATE_COMPILED_METHOD_LOAD_EVENTS);
    } else if (index >= WAIT && index <= UNBLOCK) {
      jvmti.addCapabilities(Capability.GENERATE_MONITOR_EVENTS);
    } else if (index == VIRTUAL_START || index == VIRTUAL_END) {
      if (Runtime.version().feature() < 21) {
        return;
      }
      jvmti.addCapabilities(Capability.SUPPORT_VIRTUAL_THREADS);
    }
    subscriptions.put(
        index,
        DirectEvent.class.isAssignableFrom(type) && index != OBJECT_SAMPLE
            ? jvmti.events().subscribe(type.asSubclass(DirectEvent.class), new Direct(index))
            : jvmti.events().subscribe(type, this));
  }

  private static @Nullable Class<? extends Event> eventOf(int index) {
    if (index == CLASS_LOAD || index == CLASS_PREPARE) {
      return index == CLASS_LOAD ? DirectEvent.ClassLoad.class : DirectEvent.ClassPrepare.class;
    } else if (index == CLASS_UNLOAD) {
      return QueuedEvent.ClassUnload.class;
    } else if (index == GC_START || index == GC_END) {
      return index == GC_START
          ? QueuedEvent.GarbageCollectionStart.class
          : QueuedEvent.GarbageCollectionFinish.class;
    } else if (index == EXHAUSTED) {
      return QueuedEvent.ResourceExhausted.class;
    } else if (index == CODE_LOAD || index == CODE_UNLOAD) {
      return index == CODE_LOAD
          ? QueuedEvent.CompiledMethodLoad.class
          : QueuedEvent.CompiledMethodUnload.class;
    } else if (index == OBJECT_SAMPLE) {
      return DirectEvent.SampledObjectAlloc.class;
    } else if (index == STUB) {
      return QueuedEvent.DynamicCodeGenerated.class;
    } else if (index == THREAD_START || index == THREAD_END) {
      return index == THREAD_START ? DirectEvent.ThreadStart.class : DirectEvent.ThreadEnd.class;
    } else if (index == VIRTUAL_START || index == VIRTUAL_END) {
      return index == VIRTUAL_START
          ? DirectEvent.VirtualThreadStart.class
          : DirectEvent.VirtualThreadEnd.class;
    } else if (index == WAIT || index == WAITED) {
      return index == WAIT ? DirectEvent.MonitorWait.class : DirectEvent.MonitorWaited.class;
    } else if (index == BLOCK || index == UNBLOCK) {
      return index == BLOCK
          ? DirectEvent.MonitorContendedEnter.class
          : DirectEvent.MonitorContendedEntered.class;
    }
    return null;
  }

  /** The JVM samples for one listener at a time, and lets it go only with its capability. */
  private boolean claimSampler() {
    try {
      jvmti.addCapabilities(Capability.GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS);
      jvmti.heap().setSamplingInterval(SAMPLE_BYTES);
      return true;
    } catch (JvmtiException taken) {
      engine.names.note(
          "Allocations were not traced, since the JVM was sampling them for --alloc or another agent.");
      return false;
    }
  }

  /** How many events were lost to a full queue or a full heap. */
  long lostCount() {
    return jvmti.events().lostCount();
  }
}
