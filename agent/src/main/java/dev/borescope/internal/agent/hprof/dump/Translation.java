package dev.borescope.internal.agent.hprof.dump;

import dev.borescope.internal.codecs.hprof.HeapTag;
import dev.borescope.internal.codecs.hprof.Trace;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * Writes the JVM's own dump again with the file's ids, threads and traces. Where the format states
 * a size first, it is visited twice: to measure, and then to write.
 */
abstract class Translation extends HeapVisitor {
  /** A thread as the file knows it. */
  record NamedThread(int serial, Trace trace) {}

  final Survey survey;
  final ObjectIds ids;

  /** By the JVM's serials. */
  final Map<Integer, NamedThread> threads = new HashMap<>();

  boolean measuring = true;
  final int emptyTrace;

  Translation(DumpInput in, Survey survey, ObjectIds ids, Trace empty) {
    super(in);
    this.survey = survey;
    this.ids = ids;
    emptyTrace = empty.serial();
  }

  abstract void begin() throws IOException;

  abstract void end() throws IOException;

  /** The thread and the trace are the file's. */
  abstract void onRoot(int tag, long id, int thread, int detail) throws IOException;

  abstract void onClass(DumpedClass dumped) throws IOException;

  /** The class is an index into the survey's. */
  abstract void onInstance(long id, int classIndex) throws IOException;

  abstract void onObjectArray(long id, int classIndex, int length) throws IOException;

  void measure() throws IOException {
    visit(true);
  }

  final void write() throws IOException {
    measure();
    measuring = false;
    begin();
    visit(true);
    end();
  }

  final int traceOf(long id) {
    return ids.traceOf(id, emptyTrace);
  }

  @Override
  final void root(int tag, long id, int thread, int detail) throws IOException {
    NamedThread named = threads.get(thread);
    if (id == 0 || id == survey.rosterId) {
      return;
    }
    if (named == null) {
      onRoot(tag, id, 0, tag == HeapTag.ROOT_THREAD ? emptyTrace : detail);
    } else {
      onRoot(tag, id, named.serial(), tag == HeapTag.ROOT_THREAD ? named.trace().serial() : detail);
    }
  }

  @Override
  final void classDump(DumpedClass dumped) throws IOException {
    onClass(survey.classes[survey.indexOfClass(dumped.id)]);
  }

  @Override
  final void instance(long id, long classId) throws IOException {
    int index = survey.indexOfClass(classId);
    if (index >= 0) {
      onInstance(id, index);
    }
  }

  @Override
  final void objectArray(long id, long classId, int length) throws IOException {
    int index = survey.indexOfClass(classId);
    if (index >= 0 && id != survey.rosterId) {
      onObjectArray(id, index, length);
    }
  }
}
