package dev.borescope.internal.recording.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.borescope.internal.model.threads.ThreadPoll;
import dev.borescope.internal.model.threads.ThreadPoll.Census;
import dev.borescope.internal.model.threads.ThreadPoll.Count;
import dev.borescope.internal.model.threads.ThreadPoll.Platform;
import dev.borescope.internal.model.threads.ThreadPoll.State;
import dev.borescope.internal.model.threads.ThreadPoll.Virtual;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes whole polls of the changes that {@link ThreadPollWriter} wrote. */
public final class ThreadPollReader {
  private static final List<State> STATES = List.of(State.values());

  private final DataInputStream in;
  private final Map<Integer, Known> threads = new LinkedHashMap<>();
  private final List<Count> counts = new ArrayList<>();
  private final List<Virtual> examples = new ArrayList<>();
  private boolean isCensusComplete = true;
  private long censusAgeNanos;
  private boolean hasPolled;
  private long polledAt;
  private long processCpuNanos;

  private static final class Known {
    long id;
    String name = "";
    State state = State.WAITING;
    long cpuNanos;
    long cpuNanosBefore;
  }

  public ThreadPollReader(InputStream in) {
    this.in = new DataInputStream(new BufferedInputStream(in, 1 << 16));
  }

  /** Throws {@link IOException} for a stream that is cut short or makes no sense. */
  public ThreadPoll next() throws IOException {
    boolean hasCensus = false;
    for (int tag; (tag = in.readByte()) != ThreadPollWriter.END; ) {
      switch (tag) {
        case ThreadPollWriter.NAME -> {
          Known thread = readThread();
          thread.id = in.readLong();
          thread.name = readText();
        }
        case ThreadPollWriter.READING -> {
          Known thread = readThread();
          thread.state = readState();
          thread.cpuNanos = in.readLong();
        }
        case ThreadPollWriter.GONE -> threads.remove(in.readInt());
        case ThreadPollWriter.CENSUS -> {
          hasCensus = true;
          isCensusComplete = in.readBoolean();
          counts.clear();
          examples.clear();
        }
        case ThreadPollWriter.COUNT -> counts.add(new Count(readText(), readState(), in.readInt()));
        case ThreadPollWriter.EXAMPLE ->
            examples.add(new Virtual(in.readLong(), readText(), readState()));
        default -> throw new IOException("unknown record " + tag);
      }
    }
    long now = in.readLong();
    long process = in.readLong();
    long window = hasPolled ? now - polledAt : 0;
    long used = hasPolled ? process - processCpuNanos : 0;
    hasPolled = true;
    polledAt = now;
    processCpuNanos = process;
    censusAgeNanos = hasCensus ? 0 : censusAgeNanos + window;
    return new ThreadPoll(
        window,
        used,
        in.readInt(),
        in.readLong(),
        in.readLong(),
        in.readBoolean(),
        settle(window),
        new Census(censusAgeNanos, List.copyOf(counts), List.copyOf(examples), isCensusComplete));
  }

  private List<Platform> settle(long window) {
    List<Platform> rows = new ArrayList<>();
    threads.forEach(
        (tid, it) -> {
          // One that is found late has older time too, and a new one may have an old one's id.
          long recent = Math.max(0, Math.min(window, it.cpuNanos - it.cpuNanosBefore));
          it.cpuNanosBefore = it.cpuNanos;
          rows.add(new Platform(tid, it.id, it.name, it.state, it.cpuNanos, recent));
        });
    return rows;
  }

  private Known readThread() throws IOException {
    return threads.computeIfAbsent(in.readInt(), tid -> new Known());
  }

  private State readState() throws IOException {
    int position = in.readUnsignedByte();
    if (position >= STATES.size()) {
      throw new IOException("unknown state " + position);
    }
    return STATES.get(position);
  }

  private String readText() throws IOException {
    byte[] text = new byte[in.readUnsignedShort()];
    in.readFully(text);
    return new String(text, UTF_8);
  }
}
