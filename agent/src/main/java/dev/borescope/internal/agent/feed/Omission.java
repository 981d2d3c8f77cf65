package dev.borescope.internal.agent.feed;

import dev.borescope.internal.agent.core.Output;
import dev.borescope.internal.agent.core.Recorder;
import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.model.Kind;
import java.util.List;

/** Takes the place of a recorder that cannot run, and says why in each file. */
final class Omission implements Recorder {
  private final String sentence;

  /** What follows the refusal's semicolon is advice for one who asked for that recorder. */
  Omission(BadInputException refusal) {
    sentence = "Not checked: " + String.valueOf(refusal.getMessage()).split(";", 2)[0] + '.';
  }

  @Override
  public List<Kind> kinds() {
    return List.of();
  }

  @Override
  public void begin(Output output) {
    output.note(Kind.CPU, sentence);
  }

  @Override
  public long drain() {
    return Output.CALM_WAIT_NANOS;
  }

  @Override
  public void stop() {}

  @Override
  public void finish() {}
}
