package com.acme.incidents.healthy;

import com.acme.incidents.Answer;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.LinkedHashMap;
import java.util.Map;

/** A full cache of 30 MB evicts as much as it admits, behind a monitor that is held briefly. */
@Answer(causes = {})
@Scenario(flags = "-Xmn24m")
public final class PageCache {
  private static final int CAPACITY = 3000;
  private static final Map<Integer, byte[]> PAGES = new LinkedHashMap<>(CAPACITY, 0.75f, true);

  private static synchronized int page(int id) {
    int length = PAGES.computeIfAbsent(id, missing -> new byte[10_000]).length;
    if (PAGES.size() > CAPACITY) {
      PAGES.remove(PAGES.keySet().iterator().next());
    }
    return length;
  }

  public static void main(String[] arguments) throws Exception {
    for (int id = 0; id < CAPACITY; id++) {
      page(id);
    }
    Threads.loop(
        "reader",
        4,
        5,
        () ->
            Program.use(page(Program.random(2 * CAPACITY)) + Catalogue.any().name().repeat(1000)));
    Program.run();
  }
}
