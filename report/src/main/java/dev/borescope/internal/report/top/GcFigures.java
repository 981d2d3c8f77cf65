package dev.borescope.internal.report.top;

import dev.borescope.internal.model.JvmKinds;
import dev.borescope.internal.model.Pause;
import dev.borescope.internal.model.Recent;
import dev.borescope.internal.model.Sample;
import java.util.List;

/**
 * The collections of the last seconds.
 *
 * @param pausedNanos the part of the pauses that lies in the window
 * @param cycles collections that ran beside the application
 * @param stalls of threads that waited for one of those
 */
record GcFigures(
    List<Pause> pauses,
    long pausedNanos,
    long longestNanos,
    int cycles,
    int stalls,
    long stalledNanos) {

  static GcFigures of(Recent recent) {
    long from = recent.from();
    List<Pause> pauses =
        recent.pauses().stream().filter(it -> it.start() + it.nanos() > from).toList();
    List<Sample> stalls = recent.inWindow(JvmKinds.STALLS);
    return new GcFigures(
        pauses,
        pauses.stream().mapToLong(it -> it.within(from, recent.now()).pausedNanos()).sum(),
        pauses.stream().mapToLong(Pause::pausedNanos).max().orElse(0),
        recent.inWindow(JvmKinds.CYCLES).size(),
        stalls.size(),
        stalls.stream().mapToLong(Sample::value).sum());
  }
}
