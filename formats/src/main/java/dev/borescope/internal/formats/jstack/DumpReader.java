package dev.borescope.internal.formats.jstack;

import dev.borescope.internal.model.threads.ThreadDump;

/** Takes the lines of one dump, and passes over any that are not its own. */
interface DumpReader {
  /** The line has no log's prefix. */
  void add(String line);

  ThreadDump finish();
}
