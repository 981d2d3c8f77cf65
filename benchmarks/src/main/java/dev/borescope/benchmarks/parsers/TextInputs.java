package dev.borescope.benchmarks.parsers;

import java.io.IOException;
import java.io.Writer;
import java.util.Locale;
import java.util.Random;

/** Seeded thread dumps and logs, whose threads, stacks and entries grow with the scale. */
record TextInputs(int scale, Writer out) {
  private static final int THREADS = 2000;
  private static final int DEPTH = 40;
  private static final int COLLECTIONS = 20_000;
  private static final int MAPPINGS = 10_000;

  /** Each tenth thread has a stack of its own, and each waits for the one before. */
  private void threads(String header, String frame, String locks, String end) throws IOException {
    for (int id = 1; id <= scale * THREADS; id++) {
      Random random = new Random(id / 10);
      write(header, id, id - 1);
      for (int depth = 0; depth < DEPTH; depth++) {
        write(frame, random.nextInt(scale * 200), random.nextInt(10));
        write(depth == 0 ? locks : "", id, id - 1);
      }
      write(end, id, id - 1);
    }
  }

  void jstack() throws IOException {
    out.write("Full thread dump OpenJDK 64-Bit Server VM (17.0.2+8 mixed mode):\n");
    threads(
        """
        "worker-%1$d" #%1$d prio=5 os_prio=0 cpu=1.00ms elapsed=9.00s tid=0x%1$x nid=0x%1$x waiting
           java.lang.Thread.State: BLOCKED (on object monitor)
        """,
        "\tat com.shop.Part%1$d.step%2$d(Part%1$d.java:7)\n",
        "\t- waiting to lock <0x%2$x> (a com.shop.Cart)\n\t- locked <0x%1$x> (a com.shop.Cart)\n",
        "\n");
    out.write("JNI global refs: 4, weak refs: 0\n");
  }

  void plain() throws IOException {
    out.write("77\n2026-03-01T10:00:00Z\n25+36\n");
    threads(
        "#%1$d \"worker-%1$d\" virtual BLOCKED 2026-03-01T10:00:00Z\n",
        "    at com.shop.Part%1$d.step%2$d(Part%1$d.java:7)\n",
        "    - waiting to lock <com.shop.Cart@%2$x>\n    - locked <com.shop.Cart@%1$x>\n",
        "\n");
  }

  void json() throws IOException {
    out.write("{\"threadDump\": {\"threadContainers\": [{\"threads\": [\n");
    threads(
        "{\"tid\": \"%1$d\", \"name\": \"worker-%1$d\", \"state\": \"BLOCKED\", \"blockedOn\": \"com.shop.Cart@%2$x\", \"stack\": [\n",
        "  \"com.shop.Part%1$d.step%2$d(Part%1$d.java:7)\",\n",
        "",
        "  \"\"], \"monitorsOwned\": [{\"depth\": 0, \"locks\": [\"com.shop.Cart@%1$x\"]}]},\n");
    out.write("{\"tid\": \"99999999\"}]}]}}\n");
  }

  void javacore() throws IOException {
    threads(
        """
        3XMTHREADINFO "worker-%1$d" J9VMThread:0x%1$X, state:B, prio=5
        3XMJAVALTHREAD (java/lang/Thread getId:0x%1$X, isDaemon:false)
        3XMTHREADBLOCK Blocked on: com/shop/Cart@0x%2$X Owned by: "worker-%2$d" (J9VMThread:0x%2$X)
        """,
        "4XESTACKTRACE at com/shop/Part%1$d.step%2$d(Part%1$d.java:7(Compiled Code))\n",
        "5XESTACKTRACE (entered lock: com/shop/Cart@0x%1$X, entry count: 1)\n",
        "NULL\n");
    out.write("0SECTION CLASSES\n");
  }

  void unifiedGcLog() throws IOException {
    String start = "[2026-03-01T10:00:00.000+0000][%1$d.000s][info][gc";
    for (int id = 0; id < scale * COLLECTIONS; id++) {
      write(start + ",start] GC(%1$d) Pause Young (Normal) (G1 Evacuation Pause)\n", id, 0);
      write((start + ",phases] GC(%1$d)   Evacuate Collection Set: 2.0ms\n").repeat(10), id, 0);
      write(
          start
              + "] GC(%1$d) Pause Young (Normal) (G1 Evacuation Pause) 900M->%2$dM(1024M) 2.955ms\n",
          id,
          id % 500);
    }
  }

  void legacyGcLog() throws IOException {
    for (int id = 0; id < scale * COLLECTIONS; id++) {
      write("%1$d.000: [GC pause (G1 Evacuation Pause) (young), 0.0029550 secs]\n", id, 0);
      out.write(
          "      [Object Copy (ms): Min: 3.2, Avg: 3.2, Max: 3.3, Diff: 0.0, Sum: 6.5]\n"
              .repeat(10));
      write(
          "   [Eden: 7.0M(7.0M)->0.0B(4.0M) Survivors: 0.0B->1.0M Heap: 900.0M(1024.0M)->%2$d.0M(1024.0M)]\n",
          id, id % 500);
    }
  }

  void crashLog() throws IOException {
    out.write("# A fatal error has been detected by the Java Runtime Environment:\n");
    out.write("#  SIGSEGV (0xb) at pc=0x1, pid=7, tid=9\nNative frames:\n");
    out.write("j  com.shop.Cart.add()V+1\n".repeat(scale * 100) + "P R O C E S S\n");
    for (int id = 0; id < scale * MAPPINGS; id++) {
      write("7f%1$010x-7f%2$010x rw-p 00000000 00:00 0          /usr/lib/libshop.so\n", id, id + 1);
    }
  }

  private void write(String format, int first, int second) throws IOException {
    out.write(String.format(Locale.ROOT, format, first, second));
  }
}
