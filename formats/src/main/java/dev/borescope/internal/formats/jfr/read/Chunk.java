package dev.borescope.internal.formats.jfr.read;

import dev.borescope.internal.formats.foreign.Import;
import dev.borescope.internal.model.Sample;
import jdk.jfr.consumer.RecordedObject;

/** What the readers of one chunk's events share. */
record Chunk(Import file, Settings settings, Places places, LeftOut leftOut) {
  /** Adds a sample for which one stack was taken, and returns the part that it went to. */
  Import.Part add(Sample sample) {
    boolean kept = file.add(sample);
    Import.Part part = file.part(sample.kind());
    // Ours states how many stacks were taken.
    part.walks += kept && settings.writer != Settings.Writer.BORESCOPE ? 1 : 0;
    return part;
  }

  String classOf(RecordedObject event, String field) {
    return places.typeName(event.getClass(field));
  }
}
