package dev.borescope.internal.recording.bore;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.model.Kind;
import dev.borescope.internal.model.LabelSet;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.Sample;
import dev.borescope.internal.model.Span;
import dev.borescope.internal.model.ThreadIdentity;
import dev.borescope.internal.model.stacks.FrameKind;
import dev.borescope.internal.model.stacks.Method;
import dev.borescope.internal.model.timing.CallTimes;
import dev.borescope.internal.recording.FileHeader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;

/**
 * Encodes records, and writes each chunk with one call. A method that throws, for want of heap
 * above all, leaves no part of its record behind. Only text, and a kind, thread or label set that
 * is new, need the heap. A failure of the stream is an {@link UncheckedIOException}. Not
 * thread-safe.
 */
public final class BoreWriter implements BoreRecords {
  private static final int CHUNK_TARGET_LENGTH = 32 << 10;
  private static final int MAX_VARINT_LENGTH = 10;

  /** Enough for a record's tag, its length and its numbers. */
  private static final int RECORD_ALLOWANCE = 15 * MAX_VARINT_LENGTH;

  private final OutputStream out;
  private final CRC32 crc = new CRC32();
  private byte[] chunk = new byte[CHUNK_TARGET_LENGTH + 1024];
  private int committed = Bore.CHUNK_HEADER_LENGTH;
  private int position;
  private long bytesWritten;
  private int fieldsStart;
  private int frameCount;
  private int stackCount = 1;
  private final List<Kind> kinds = new ArrayList<>();
  private final Numbers<ThreadIdentity> threads = new Numbers<>();
  private final Numbers<LabelSet> labelSets = new Numbers<>();
  private long lastTime;

  /** By kind. */
  private final long[] lastValues = new long[Bore.MAX_KINDS];

  /** Whether the last record defines stacks. A stack that extends the newest one joins it. */
  private boolean inStackRecord;

  /** Writes the file's header. The caller closes the stream. */
  public BoreWriter(OutputStream out) {
    this(out, true);
  }

  /** For a file that may have its header already. */
  public BoreWriter(OutputStream out, boolean withHeader) {
    this.out = out;
    if (withHeader) {
      System.arraycopy(FileHeader.plain(), 0, chunk, 0, FileHeader.LENGTH);
      write(FileHeader.LENGTH);
    }
  }

  public long bytesWritten() {
    return bytesWritten;
  }

  /** The number that the next frame will have. */
  public int frameCount() {
    return frameCount;
  }

  /** The number that the next stack will have. */
  public int stackCount() {
    return stackCount;
  }

  @Override
  public void property(String key, String value) {
    begin(Bore.PROPERTY);
    putText(key);
    putText(value);
    commit();
  }

  @Override
  public void kind(Kind kind) {
    numberOf(kind);
  }

  @Override
  public void thread(ThreadIdentity thread) {
    numberOf(thread);
  }

  @Override
  public void method(long key, Method method) {
    begin(Bore.METHOD);
    putVarint(key);
    putText(method.className());
    putText(method.name());
    putText(method.descriptor());
    putText(method.file());
    commit();
  }

  @Override
  public void frame(long methodKey, int line, FrameKind kind) {
    begin(Bore.FRAME);
    putVarint(methodKey);
    putVarint(line);
    putVarint(kind.code());
    commit();
    frameCount++;
  }

  @Override
  public void stack(int parent, int frame) {
    int length = committed - fieldsStart;
    // A record can grow in place only while its length fits one byte.
    if (inStackRecord && parent == stackCount - 1 && length < 120) {
      putVarint(frame);
      chunk[fieldsStart - 1] = (byte) (position - fieldsStart);
      committed = position;
    } else {
      begin(Bore.STACK);
      putVarint(parent);
      putVarint(frame);
      commit();
      inStackRecord = true;
    }
    stackCount++;
  }

  /** Writes all that a sample refers to. If it comes next, it then needs no heap. */
  public void prepare(Sample sample) {
    numberOf(sample.kind());
    numberOf(sample.thread());
    numberOf(sample.labels());
  }

  @Override
  public void sample(Sample sample) {
    sample(sample, sample.time(), sample.stack(), sample.count(), sample.value());
  }

  /** Writes it with other figures, without the heap that a changed copy would take. */
  public void sample(Sample sample, long time, int stack, long count, long value) {
    int kind = numberOf(sample.kind());
    int thread = numberOf(sample.thread());
    int labels = numberOf(sample.labels());
    Span span = sample.span();

    begin(Bore.SAMPLE);
    putVarint(kind);
    putSigned(time - lastTime);
    putVarint(thread);
    putVarint(stack);
    putSigned(count);
    int required = position;
    putSigned(value - lastValues[kind]);
    putVarint(labels);
    putVarint(sample.nanos());
    if (span != null || sample.request() != 0) {
      putVarint(span == null ? 0 : span.traceHigh());
      putVarint(span == null ? 0 : span.traceLow());
      putVarint(span == null ? 0 : span.spanId());
      putVarint(sample.request());
    }
    // Zeros at the end go without saying. No other varint ends in a zero byte.
    while (position > required && chunk[position - 1] == 0) {
      position--;
    }
    commit();
    lastTime = time;
    lastValues[kind] = value;
  }

  @Override
  public void pause(Pause pause) {
    pause(pause, pause.start());
  }

  public void pause(Pause pause, long start) {
    begin(Bore.PAUSE);
    putVarint(start);
    putVarint(pause.nanos());
    putVarint(pause.count());
    putVarint(pause.pausedNanos());
    putText(pause.collector());
    putText(pause.cause());
    putVarint(pause.heapBytes());
    putVarint(pause.heapLimit());
    commit();
  }

  @Override
  public void callTimes(long methodKey, CallTimes added) {
    begin(Bore.CALL_TIMES);
    makeRoom((added.bucketLimit() - added.firstBucket()) * MAX_VARINT_LENGTH);
    putVarint(methodKey);
    putVarint(added.calls());
    putVarint(added.total());
    putVarint(added.sum());
    putVarint(added.max());
    putVarint(added.firstBucket());
    putVarint(added.bucketLimit() - added.firstBucket());
    for (int bucket = added.firstBucket(); bucket < added.bucketLimit(); bucket++) {
      putVarint(added.count(bucket));
    }
    commit();
  }

  @Override
  public void skipped(long methodKey, String reason) {
    begin(Bore.SKIPPED);
    putVarint(methodKey);
    putText(reason);
    commit();
  }

  @Override
  public void traceName(int kind, int id, String text) {
    begin(Bore.TRACE_NAME);
    putVarint(kind);
    putVarint(id);
    putText(text);
    commit();
  }

  @Override
  public void rescued(long startMonotonicNanos, long[] words) {
    begin(Bore.RESCUED);
    makeRoom(words.length * MAX_VARINT_LENGTH);
    putVarint(startMonotonicNanos);
    for (long word : words) {
      putVarint(word);
    }
    commit();
  }

  @Override
  public void progress(long time, long processCpuNanos, long ownCpuNanos) {
    begin(Bore.PROGRESS);
    putVarint(time);
    putVarint(processCpuNanos);
    putVarint(ownCpuNanos);
    commit();
  }

  @Override
  public void note(String sentence) {
    begin(Bore.NOTE);
    putText(sentence);
    commit();
  }

  @Override
  public void note(Kind kind, String sentence) {
    int number = numberOf(kind);
    begin(Bore.NOTE);
    putText(sentence);
    putVarint(number);
    commit();
  }

  /** Ends the recording and flushes it. */
  @Override
  public void end() {
    begin(Bore.END);
    commit();
    flush();
  }

  /** Removes a pause or call times, directly after it was written. Nothing refers to those. */
  public void takeBack() {
    committed = fieldsStart - 2;
  }

  /** Writes the records so far as one chunk. */
  public void flush() {
    int length = committed - Bore.CHUNK_HEADER_LENGTH;
    if (length == 0) {
      return;
    }
    putInt(0, length);
    putInt(Bore.PAYLOAD_CRC_OFFSET, crcOf(Bore.CHUNK_HEADER_LENGTH, length));
    putInt(Bore.HEADER_CRC_OFFSET, crcOf(0, Bore.HEADER_CRC_OFFSET));
    write(committed);
    committed = Bore.CHUNK_HEADER_LENGTH;
    inStackRecord = false;
  }

  private int numberOf(Kind kind) {
    int number = kinds.indexOf(kind);
    if (number < 0) {
      number = kinds.size();
      begin(Bore.KIND);
      putVarint(number);
      putText(kind.id());
      putText(kind.title());
      putText(kind.unit().name());
      putText(kind.shape().name());
      putText(kind.counted());
      putText(String.join(",", kind.labelKeys()));
      putText(kind.originId());
      putVarint(
          (kind.hasInterval() ? Bore.HAS_INTERVAL : 0) | (kind.hasStacks() ? Bore.HAS_STACKS : 0));
      commit();
      kinds.add(kind);
    }
    return number;
  }

  private int numberOf(ThreadIdentity thread) {
    int number = threads.of(thread);
    if (number == Numbers.UNKNOWN) {
      number = threads.next();
      begin(Bore.THREAD);
      putVarint(number);
      putText(thread.name());
      putVarint(thread.javaId());
      putVarint(thread.kernelId());
      putVarint(thread.virtual() ? 1 : 0);
      commit();
      threads.add(thread);
    }
    return number;
  }

  private int numberOf(LabelSet labels) {
    int number = labels.isEmpty() ? 0 : labelSets.of(labels);
    if (number == Numbers.UNKNOWN) {
      number = labelSets.next();
      begin(Bore.LABELS);
      putVarint(number);
      for (LabelSet.Label label : labels.labels()) {
        putText(label.key());
        putText(label.value());
      }
      commit();
      labelSets.add(labels);
    }
    return number;
  }

  private void begin(int tag) {
    if (committed >= CHUNK_TARGET_LENGTH) {
      flush();
    }
    inStackRecord = false;
    chunk[committed] = (byte) tag;
    fieldsStart = committed + 2;
    position = fieldsStart;
  }

  /** Fills in the length, for which {@link #begin} left one byte. */
  private void commit() {
    int length = position - fieldsStart;
    int extraLengthBytes = (31 - Integer.numberOfLeadingZeros(length | 1)) / 7;
    if (extraLengthBytes > 0) {
      System.arraycopy(chunk, fieldsStart, chunk, fieldsStart + extraLengthBytes, length);
    }
    position = fieldsStart - 1;
    putVarint(length);
    position += length;
    committed = position;
  }

  private void putText(String text) {
    byte[] bytes = text.substring(0, Math.min(text.length(), Bore.MAX_TEXT_CHARS)).getBytes(UTF_8);
    makeRoom(bytes.length);
    putVarint(bytes.length);
    System.arraycopy(bytes, 0, chunk, position, bytes.length);
    position += bytes.length;
  }

  private void makeRoom(int length) {
    int needed = position + length + RECORD_ALLOWANCE;
    if (needed > chunk.length) {
      chunk = Arrays.copyOf(chunk, needed);
    }
  }

  /** Steps in time are signed too, since threads publish in another order than they read it. */
  private void putSigned(long value) {
    putVarint((value << 1) ^ (value >> 63));
  }

  private void putVarint(long value) {
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      chunk[position++] = (byte) (rest | 0x80);
    }
    chunk[position++] = (byte) rest;
  }

  private void putInt(int offset, int value) {
    for (int index = 0; index < Integer.BYTES; index++) {
      chunk[offset + index] = (byte) (value >>> (8 * index));
    }
  }

  private int crcOf(int offset, int length) {
    crc.reset();
    crc.update(chunk, offset, length);
    return (int) crc.getValue();
  }

  private void write(int length) {
    try {
      out.write(chunk, 0, length);
      bytesWritten += length;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
