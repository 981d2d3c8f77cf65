package dev.borescope.internal.options.trace;

import static dev.borescope.internal.options.trace.Declaration.ENTRY;
import static dev.borescope.internal.options.trace.Declaration.EVENT;
import static dev.borescope.internal.options.trace.Declaration.EXCEPTION;
import static dev.borescope.internal.options.trace.Declaration.EXCEPTION_EXIT;
import static dev.borescope.internal.options.trace.Declaration.EXIT;
import static dev.borescope.internal.options.trace.Tracepoints.ACCEPT;
import static dev.borescope.internal.options.trace.Tracepoints.ACCEPTED;
import static dev.borescope.internal.options.trace.Tracepoints.ALLOCATE;
import static dev.borescope.internal.options.trace.Tracepoints.ARRAY_SAMPLE;
import static dev.borescope.internal.options.trace.Tracepoints.BLOCK;
import static dev.borescope.internal.options.trace.Tracepoints.CLASS_LOAD;
import static dev.borescope.internal.options.trace.Tracepoints.CLASS_PREPARE;
import static dev.borescope.internal.options.trace.Tracepoints.CLASS_UNLOAD;
import static dev.borescope.internal.options.trace.Tracepoints.CODE_LOAD;
import static dev.borescope.internal.options.trace.Tracepoints.COLLECT;
import static dev.borescope.internal.options.trace.Tracepoints.COLLECTED;
import static dev.borescope.internal.options.trace.Tracepoints.CONNECT;
import static dev.borescope.internal.options.trace.Tracepoints.CONNECTED;
import static dev.borescope.internal.options.trace.Tracepoints.DEOPTIMISED;
import static dev.borescope.internal.options.trace.Tracepoints.EXHAUSTED;
import static dev.borescope.internal.options.trace.Tracepoints.FILE_CLOSE;
import static dev.borescope.internal.options.trace.Tracepoints.FILE_FORCE;
import static dev.borescope.internal.options.trace.Tracepoints.FILE_FORCED;
import static dev.borescope.internal.options.trace.Tracepoints.FILE_OPEN;
import static dev.borescope.internal.options.trace.Tracepoints.FILE_OPENED;
import static dev.borescope.internal.options.trace.Tracepoints.FILE_READ;
import static dev.borescope.internal.options.trace.Tracepoints.FILE_WAS_READ;
import static dev.borescope.internal.options.trace.Tracepoints.FILE_WRITE;
import static dev.borescope.internal.options.trace.Tracepoints.FILE_WRITTEN;
import static dev.borescope.internal.options.trace.Tracepoints.FREE;
import static dev.borescope.internal.options.trace.Tracepoints.GC_END;
import static dev.borescope.internal.options.trace.Tracepoints.GC_START;
import static dev.borescope.internal.options.trace.Tracepoints.HEAP_SIZE;
import static dev.borescope.internal.options.trace.Tracepoints.JNI_LOOKUP;
import static dev.borescope.internal.options.trace.Tracepoints.JVMTI_CALL;
import static dev.borescope.internal.options.trace.Tracepoints.JVMTI_EVENT;
import static dev.borescope.internal.options.trace.Tracepoints.LIBRARY;
import static dev.borescope.internal.options.trace.Tracepoints.LIBRARY_FAILED;
import static dev.borescope.internal.options.trace.Tracepoints.LIBRARY_LOADED;
import static dev.borescope.internal.options.trace.Tracepoints.OBJECT_SAMPLE;
import static dev.borescope.internal.options.trace.Tracepoints.OPEN_FAILED;
import static dev.borescope.internal.options.trace.Tracepoints.PARK;
import static dev.borescope.internal.options.trace.Tracepoints.PARKED;
import static dev.borescope.internal.options.trace.Tracepoints.PARK_NANOS;
import static dev.borescope.internal.options.trace.Tracepoints.PARK_UNTIL;
import static dev.borescope.internal.options.trace.Tracepoints.RECEIVE;
import static dev.borescope.internal.options.trace.Tracepoints.RECEIVED;
import static dev.borescope.internal.options.trace.Tracepoints.RELEASE;
import static dev.borescope.internal.options.trace.Tracepoints.RESERVE;
import static dev.borescope.internal.options.trace.Tracepoints.RESERVED;
import static dev.borescope.internal.options.trace.Tracepoints.RESERVE_FAILED;
import static dev.borescope.internal.options.trace.Tracepoints.SAFEPOINT;
import static dev.borescope.internal.options.trace.Tracepoints.SEND;
import static dev.borescope.internal.options.trace.Tracepoints.SENT;
import static dev.borescope.internal.options.trace.Tracepoints.SLEEP;
import static dev.borescope.internal.options.trace.Tracepoints.SLEEP_DURATION;
import static dev.borescope.internal.options.trace.Tracepoints.SLEEP_FAILED;
import static dev.borescope.internal.options.trace.Tracepoints.SLEPT;
import static dev.borescope.internal.options.trace.Tracepoints.SOCKET_CLOSE;
import static dev.borescope.internal.options.trace.Tracepoints.SOCKET_FAILED;
import static dev.borescope.internal.options.trace.Tracepoints.THREAD_END;
import static dev.borescope.internal.options.trace.Tracepoints.THROWABLE;
import static dev.borescope.internal.options.trace.Tracepoints.UNBLOCK;
import static dev.borescope.internal.options.trace.Tracepoints.UNCAUGHT;
import static dev.borescope.internal.options.trace.Tracepoints.UNPARK;
import static dev.borescope.internal.options.trace.Tracepoints.VIRTUAL_END;
import static dev.borescope.internal.options.trace.Tracepoints.VIRTUAL_START;
import static dev.borescope.internal.options.trace.Tracepoints.WAIT;
import static dev.borescope.internal.options.trace.Tracepoints.WAITED;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The tracepoints of OpenJ9 that have a counterpart on HotSpot, with J9's numbers, types, levels
 * and groups. They select a tracepoint of ours, which is recorded under its own number and text,
 * since its values are not J9's.
 */
public final class J9Catalogue {
  /**
   * Some of J9's numbers, and the tracepoint that stands for them.
   *
   * @param first J9's declaration of the first number; in a range, entries and exits alternate
   */
  public record Row(Declaration first, int last, Declaration counterpart) {
    /** Such as {@code j9mm.395} or {@code j9jvmti.1-10}. */
    public String id() {
      return first.id() + (last > first.number() ? "-" + last : "");
    }

    /** A record's own {@code equals} is slow to link, and this runs as the agent starts. */
    public boolean isOf(Declaration point) {
      return counterpart.number() == point.number()
          && counterpart.component().equals(point.component());
    }
  }

  /** One of J9's components. */
  static final class Component {
    final List<Row> rows = new ArrayList<>();
    private final String name;

    /** Our components and tracepoints of the same subject, between spaces. */
    private final String area;

    private Component(String name, String area) {
      this.name = name;
      this.area = ' ' + area + ' ';
    }

    /** Whether its name selects a tracepoint, even one that J9 has no number for. */
    boolean covers(Declaration point) {
      return area.contains(' ' + point.component() + ' ') || area.contains(' ' + point.id() + ' ');
    }

    private Component add(int number, int type, int level, String group, int... counterparts) {
      Declaration declared = new Declaration(name, number, type, level, ' ' + group + ' ', "");
      for (int index : counterparts) {
        rows.add(new Row(declared, number, POINTS.get(index)));
      }
      return this;
    }

    /** J9 has an entry and an exit for each function, where one tracepoint here names them all. */
    private Component addCalls(int counterpart, int... bounds) {
      for (int at = 0; at < bounds.length; at += 2) {
        Declaration entry = new Declaration(name, bounds[at], ENTRY, 5, "", "");
        rows.add(new Row(entry, bounds[at + 1], POINTS.get(counterpart)));
      }
      return this;
    }
  }

  private static final List<Declaration> POINTS = Tracepoints.all();
  private static final Map<String, Component> COMPONENTS = new TreeMap<>();

  static {
    component("j9bcu", "class")
        .add(1, ENTRY, 3, "", CLASS_LOAD)
        .add(2, EXIT, 3, "", CLASS_LOAD)
        .add(205, ENTRY, 3, "", CLASS_LOAD);
    component("j9bcverify", "class.1")
        .add(107, ENTRY, 2, "", CLASS_PREPARE)
        .add(111, EXIT, 2, "", CLASS_PREPARE);
    component("j9codertvm", "").add(42, ENTRY, 1, "", DEOPTIMISED);
    component("j9dbgtspt", "jvmti");
    component("j9decomp", "jit.1 jit.3");
    component("j9jcl", "thread throwable")
        .add(1, ENTRY, 1, "", SLEEP, SLEEP_DURATION)
        .add(2, EXCEPTION_EXIT, 1, "", SLEEP_FAILED)
        .add(5, EXIT, 1, "", SLEPT)
        .add(7, ENTRY, 3, "", WAIT)
        .add(13, EXIT, 3, "", WAITED)
        .add(23, ENTRY, 3, "", PARK, PARK_NANOS, PARK_UNTIL)
        .add(25, EXIT, 3, "", PARKED)
        .add(26, ENTRY, 3, "", UNPARK)
        .add(62, ENTRY, 3, "", ALLOCATE)
        .add(65, ENTRY, 3, "", FREE)
        .add(335, ENTRY, 3, "", RESERVE)
        .add(336, EXCEPTION_EXIT, 1, "", RESERVE_FAILED)
        .add(337, EXIT, 3, "", RESERVED)
        .add(338, ENTRY, 3, "", RELEASE);
    component("j9jit", "jit")
        .add(3, EVENT, 1, "", CODE_LOAD)
        .add(18, EVENT, 1, "perfmon", CODE_LOAD)
        .add(20, EVENT, 1, "perfmon", DEOPTIMISED)
        .add(44, EVENT, 1, "perfmon", CODE_LOAD)
        .add(93, EVENT, 1, "perfmon", DEOPTIMISED);
    component("j9jvmti", "jvmti")
        .addCalls(JVMTI_CALL, 1, 10, 19, 106, 109, 120, 123, 210, 213, 242)
        .addCalls(JVMTI_EVENT, 264, 297, 300, 309, 318, 345);
    component("j9mm", "gc")
        .add(51, EVENT, 1, "gclogger", COLLECTED)
        .add(60, EVENT, 1, "gclogger", CLASS_UNLOAD)
        .add(64, EVENT, 1, "gclogger", GC_START)
        .add(94, EVENT, 1, "gclogger", CLASS_UNLOAD)
        .add(100, EVENT, 1, "gclogger", EXHAUSTED)
        .add(101, EVENT, 1, "gclogger", EXHAUSTED)
        .add(131, EVENT, 1, "gclogger", COLLECT)
        .add(135, EVENT, 1, "gclogger", SAFEPOINT)
        .add(394, EVENT, 1, "", ARRAY_SAMPLE)
        .add(395, EVENT, 1, "", OBJECT_SAMPLE)
        .add(467, EVENT, 1, "gclogger", GC_START)
        .add(468, EVENT, 1, "gclogger", GC_END, HEAP_SIZE)
        .add(474, EVENT, 1, "gclogger", GC_START)
        .add(475, EVENT, 1, "gclogger", GC_END, HEAP_SIZE)
        .add(560, EVENT, 1, "gclogger", GC_END, HEAP_SIZE);
    component("j9prt", "io native")
        .add(1, ENTRY, 5, "j9file", FILE_OPEN)
        .add(2, EXIT, 5, "j9file", FILE_OPENED)
        .add(241, ENTRY, 10, "j9sl", LIBRARY)
        .add(243, EXIT, 10, "j9sl", LIBRARY_LOADED)
        .add(332, ENTRY, 5, "j9file", FILE_READ)
        .add(333, EXIT, 5, "j9file", FILE_WAS_READ)
        .add(334, ENTRY, 5, "j9file", FILE_WRITE)
        .add(335, EXIT, 5, "j9file", FILE_WRITTEN)
        .add(340, ENTRY, 5, "j9file", FILE_CLOSE)
        .add(357, ENTRY, 5, "j9file", FILE_FORCE)
        .add(358, EXIT, 5, "j9file", FILE_FORCED)
        .add(548, EXCEPTION, 1, "j9file", OPEN_FAILED)
        .add(555, ENTRY, 3, "j9sock", CONNECT)
        .add(556, EXIT, 3, "j9sock", CONNECTED)
        .add(557, EXCEPTION, 3, "j9sock", SOCKET_FAILED)
        .add(564, ENTRY, 3, "j9sock", SEND)
        .add(565, EXIT, 3, "j9sock", SENT)
        .add(566, EXCEPTION, 3, "j9sock", SOCKET_FAILED)
        .add(570, ENTRY, 3, "j9sock", RECEIVE)
        .add(571, EXIT, 3, "j9sock", RECEIVED)
        .add(572, EXCEPTION, 3, "j9sock", SOCKET_FAILED)
        .add(632, ENTRY, 3, "j9sock", SOCKET_CLOSE)
        .add(660, ENTRY, 3, "j9sock", ACCEPT)
        .add(662, EXCEPTION, 3, "j9sock", SOCKET_FAILED)
        .add(664, EXIT, 3, "j9sock", ACCEPTED);
    component("j9scar", "thread io native")
        .add(17, ENTRY, 1, "", ACCEPT)
        .add(18, EXIT, 1, "", ACCEPTED)
        .add(35, ENTRY, 1, "", FILE_CLOSE)
        .add(39, ENTRY, 1, "", CONNECT)
        .add(40, EXIT, 1, "", CONNECTED)
        .add(71, ENTRY, 1, "", COLLECT)
        .add(72, EXIT, 1, "", COLLECTED)
        .add(113, ENTRY, 2, "", LIBRARY)
        .add(114, EXCEPTION_EXIT, 1, "", LIBRARY_FAILED)
        .add(115, EXIT, 2, "", LIBRARY_LOADED)
        .add(126, ENTRY, 1, "", WAIT)
        .add(127, EXIT, 1, "", WAITED)
        .add(136, ENTRY, 1, "", FILE_OPEN)
        .add(139, EXCEPTION_EXIT, 1, "", OPEN_FAILED)
        .add(140, EXIT, 1, "", FILE_OPENED)
        .add(152, ENTRY, 3, "", FILE_READ)
        .add(154, EXIT, 3, "", FILE_WAS_READ)
        .add(155, ENTRY, 1, "", RECEIVE)
        .add(156, EXIT, 1, "", RECEIVED)
        .add(161, ENTRY, 1, "", SEND)
        .add(162, EXIT, 1, "", SENT)
        .add(168, ENTRY, 1, "", SLEEP, SLEEP_DURATION)
        .add(169, EXIT, 1, "", SLEPT)
        .add(174, ENTRY, 1, "", SOCKET_CLOSE)
        .add(178, ENTRY, 1, "", FILE_FORCE)
        .add(180, EXIT, 1, "", FILE_FORCED)
        .add(192, ENTRY, 3, "", FILE_WRITE)
        .add(194, EXIT, 3, "", FILE_WRITTEN)
        .add(232, EXIT, 2, "", LIBRARY_LOADED)
        .add(252, ENTRY, 3, "", VIRTUAL_START)
        .add(254, ENTRY, 3, "", VIRTUAL_END);
    component("j9thr", "thread");
    component("j9vm", "class thread throwable")
        .add(1, ENTRY, 2, "", CLASS_LOAD)
        .add(2, EXIT, 2, "verboseclass", CLASS_LOAD)
        .add(6, ENTRY, 2, "", UNCAUGHT)
        .add(80, EVENT, 2, "", CLASS_LOAD)
        .add(122, ENTRY, 3, "", JNI_LOOKUP)
        .add(123, EVENT, 3, "", JNI_LOOKUP)
        .add(258, ENTRY, 4, "", BLOCK)
        .add(265, EXIT, 4, "", UNBLOCK)
        .add(275, EVENT, 4, "", CLASS_UNLOAD)
        .add(294, ENTRY, 2, "", THROWABLE)
        .add(356, ENTRY, 2, "", THREAD_END)
        .add(361, ENTRY, 1, "exvmaccess", SAFEPOINT)
        .add(376, EXIT, 1, "exvmaccess", SAFEPOINT)
        .add(398, EVENT, 5, "verboseclass", CLASS_LOAD);
    component("omrmm", "gc")
        .add(0, EVENT, 1, "gclogger", COLLECT)
        .add(1, EVENT, 1, "gclogger", COLLECTED)
        .add(8, EVENT, 1, "gclogger", GC_START)
        .add(9, EVENT, 1, "gclogger", GC_END, HEAP_SIZE)
        .add(14, EVENT, 1, "gclogger", GC_START)
        .add(15, EVENT, 1, "gclogger", GC_END, HEAP_SIZE);
    component("omrport", "io native")
        .add(214, ENTRY, 5, "file", FILE_OPEN)
        .add(215, EXIT, 5, "file", FILE_OPENED)
        .add(216, ENTRY, 5, "file", FILE_READ)
        .add(217, EXIT, 5, "file", FILE_WAS_READ)
        .add(218, ENTRY, 5, "file", FILE_WRITE)
        .add(219, EXIT, 5, "file", FILE_WRITTEN)
        .add(224, ENTRY, 5, "file", FILE_CLOSE)
        .add(237, ENTRY, 5, "file", FILE_FORCE)
        .add(238, EXIT, 5, "file", FILE_FORCED)
        .add(255, EXCEPTION, 1, "file", OPEN_FAILED)
        .add(323, ENTRY, 10, "mem", FREE)
        .add(333, ENTRY, 10, "mem", ALLOCATE)
        .add(475, ENTRY, 10, "sl", LIBRARY)
        .add(477, EXIT, 10, "sl", LIBRARY_LOADED);
  }

  private J9Catalogue() {}

  /** By component and number. */
  public static List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    for (Component component : COMPONENTS.values()) {
      rows.addAll(component.rows);
    }
    return rows;
  }

  /** Takes a name that is J9's. A component with no counterpart at all has no rows. */
  static Component named(String lowerCaseName) {
    return COMPONENTS.getOrDefault(lowerCaseName, new Component(lowerCaseName, ""));
  }

  private static Component component(String name, String area) {
    Component component = new Component(name, area);
    COMPONENTS.put(name, component);
    return component;
  }
}
