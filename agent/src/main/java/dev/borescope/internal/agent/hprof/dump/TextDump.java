package dev.borescope.internal.agent.hprof.dump;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.agent.hprof.dump.DumpedClass.Field;
import dev.borescope.internal.codecs.hprof.HeapTag;
import dev.borescope.internal.codecs.hprof.HprofOutput;
import dev.borescope.internal.codecs.hprof.Names;
import dev.borescope.internal.codecs.hprof.TextWriter;
import dev.borescope.internal.codecs.hprof.Trace;
import dev.borescope.internal.model.stacks.TypeNames;
import java.io.IOException;
import java.util.Arrays;

/** A heap dump as text, which has references that are not null and no other values. */
final class TextDump extends Translation {
  private static final String[] LINK_NAMES = {"super", "loader", "signers", "domain"};
  private static final int TAB_WIDTH = 8;

  private final TextWriter writer;
  private final HprofOutput out;
  private final ObjectSizes sizes;

  // By class, ready to be copied for each object.
  private final byte[][] classNames;
  private final byte[][][] fieldLabels;
  private final long[] instanceBytes;

  private long objects;
  private long bytes;

  TextDump(
      DumpInput in,
      Survey survey,
      ObjectIds ids,
      Trace empty,
      TextWriter writer,
      ObjectSizes sizes) {
    super(in, survey, ids, empty);
    this.writer = writer;
    this.sizes = sizes;
    out = writer.output();
    classNames =
        Arrays.stream(survey.classes)
            .map(dumped -> Names.word(dumped.name).getBytes(UTF_8))
            .toArray(byte[][]::new);
    fieldLabels = new byte[classNames.length][][];
    instanceBytes = Arrays.stream(survey.classes).mapToLong(sizes::ofInstance).toArray();
  }

  @Override
  void begin() throws IOException {
    out.ascii("HEAP DUMP BEGIN (").decimal(objects).ascii(" objects, ").decimal(bytes);
    out.ascii(" bytes) ").text(writer.date()).ascii("\n");
  }

  @Override
  void end() throws IOException {
    out.ascii("HEAP DUMP END\n");
  }

  @Override
  void onRoot(int tag, long id, int thread, int detail) throws IOException {
    if (measuring) {
      return;
    }
    out.ascii("ROOT ").hex(ids.idOf(id)).ascii(" (kind=");
    switch (tag) {
      case HeapTag.ROOT_THREAD ->
          out.ascii("<thread>, id=").decimal(thread).ascii(", trace=").decimal(detail);
      case HeapTag.ROOT_JNI_GLOBAL ->
          out.ascii("<JNI global ref>, id=").hex(detail).ascii(", trace=").decimal(emptyTrace);
      case HeapTag.ROOT_JNI_LOCAL, HeapTag.ROOT_JAVA_FRAME -> {
        out.ascii(tag == HeapTag.ROOT_JNI_LOCAL ? "<JNI local ref>" : "<Java stack>");
        out.ascii(", thread=").decimal(thread).ascii(detail < 0 ? ", frame=-" : ", frame=");
        out.decimal(Math.abs(detail));
      }
      case HeapTag.ROOT_THREAD_BLOCK -> out.ascii("<thread block>, thread=").decimal(thread);
      case HeapTag.ROOT_NATIVE_STACK -> out.ascii("<native stack>, thread=").decimal(thread);
      case HeapTag.ROOT_SYSTEM_CLASS -> {
        int index = survey.indexOfClass(id);
        out.ascii("<system class>, name=").bytes(index < 0 ? new byte[0] : classNames[index]);
      }
      case HeapTag.ROOT_BUSY_MONITOR -> out.ascii("<busy monitor>");
      default -> out.ascii("<unknown>");
    }
    out.ascii(")\n");
  }

  @Override
  void onClass(DumpedClass dumped) throws IOException {
    if (measuring) {
      return;
    }
    out.ascii("CLS ").hex(ids.idOf(dumped.id)).ascii(" (name=").text(Names.word(dumped.name));
    out.ascii(", trace=").decimal(traceOf(dumped.id)).ascii(")\n");
    for (int index = 0; index < DumpedClass.LINKS; index++) {
      reference(labelOf(LINK_NAMES[index]), dumped.links[index]);
    }
    for (Field field : dumped.statics) {
      if (field.type() == DumpedClass.OBJECT) {
        reference(labelOf("static " + nameOf(field)), field.value());
      }
    }
  }

  @Override
  void onInstance(long id, int classIndex) throws IOException {
    if (!begins("OBJ ", id, instanceBytes[classIndex])) {
      return;
    }
    out.ascii(", class=");
    endWithClass(classIndex);
    Field[] fields = survey.classes[classIndex].fields;
    if (fieldLabels[classIndex] == null) {
      fieldLabels[classIndex] = labelsOf(fields);
    }
    for (int index = 0; index < fields.length; index++) {
      if (fields[index].type() == DumpedClass.OBJECT) {
        reference(fieldLabels[classIndex][index], in.id());
      } else {
        in.skip(DumpedClass.bytesOf(fields[index].type(), 0));
      }
    }
  }

  @Override
  void onObjectArray(long id, int classIndex, int length) throws IOException {
    if (!begins("ARR ", id, sizes.ofArray(DumpedClass.OBJECT, length))) {
      return;
    }
    out.ascii(", nelems=").decimal(length).ascii(", elem type=");
    endWithClass(classIndex);
    for (int index = 0; index < length; index++) {
      long element = in.id();
      if (element != 0) {
        out.ascii("\t[").decimal(index).ascii("]\t\t").hex(ids.idOf(element)).ascii("\n");
      }
    }
  }

  @Override
  void primitiveArray(long id, int type, int length) throws IOException {
    if (begins("ARR ", id, sizes.ofArray(type, length))) {
      out.ascii(", nelems=").decimal(length).ascii(", elem type=");
      out.ascii(TypeNames.keyword(type)).ascii("[])\n");
    }
  }

  /** Returns whether the rest of the object is to be written. */
  private boolean begins(String word, long id, long size) throws IOException {
    if (measuring) {
      objects++;
      bytes += size;
    } else {
      out.ascii(word).hex(ids.idOf(id)).ascii(" (sz=").decimal(size);
      out.ascii(", trace=").decimal(traceOf(id));
    }
    return !measuring;
  }

  private void endWithClass(int index) throws IOException {
    out.bytes(classNames[index]).ascii("@").hex(ids.idOf(survey.classes[index].id)).ascii(")\n");
  }

  private void reference(byte[] label, long target) throws IOException {
    if (target != 0) {
      out.bytes(label).hex(ids.idOf(target)).ascii("\n");
    }
  }

  private byte[][] labelsOf(Field[] fields) {
    return Arrays.stream(fields).map(field -> labelOf(nameOf(field))).toArray(byte[][]::new);
  }

  private String nameOf(Field field) {
    return Names.word(survey.string(field.name()));
  }

  private static byte[] labelOf(String name) {
    return ('\t' + name + (name.length() < TAB_WIDTH ? "\t\t" : "\t")).getBytes(UTF_8);
  }
}
