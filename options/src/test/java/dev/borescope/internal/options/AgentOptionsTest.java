package dev.borescope.internal.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.internal.model.BadInputException;
import dev.borescope.internal.options.trace.TraceOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class AgentOptionsTest {
  private static final long PID = 42;

  @Test
  void withNoOptionsItSamplesCpuEveryTenMilliseconds() {
    AgentOptions options = new AgentOptions("", PID);

    assertThat(options.records() && options.recordsCpu()).isTrue();
    assertThat(options.intervalNanos()).isEqualTo(10_000_000);
    assertThat(options.output().at(PID, 0)).isEqualTo("borescope-42.bore");
    assertThat(options.rotation().isOn()).isFalse();
    assertThat(new AgentOptions("time=A,dryrun", PID).output().at(PID, 0))
        .isEqualTo("borescope-42.txt");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          wall            | true  | false
          live            | true  | false
          time=A          | true  | false
          trace           | true  | false
          trace=NONE      | true  | true
          cpu,locks       | true  | true
          interval=1s     | true  | true
          agent=a.jar     | false | true
          agent=a.jar,cpu | true  | true
          """)
  void cpuIsTheDefaultOnlyWhereNothingElseIsNamed(String text, boolean records, boolean cpu) {
    AgentOptions options = new AgentOptions(text, PID);
    assertThat(options.records()).isEqualTo(records);
    assertThat(options.recordsCpu()).isEqualTo(cpu);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ' WALL , Cpu = JVMTI '                  | cpu=jvmti,wall
          interval=1s,interval=1,5ms              | interval=1500000ns
          file=a%,b-%p-%%p.bore                   | output=a%,b-%p-%%p.bore
          rotate=1m,maxsize=2MiB                  | rotate=60000000000ns,maxsize=2097152b
          time=a.*,Cart,!*.get*,Locks,budget=0,5  | locks,time=a.*,time=Cart,time=!*.get*,budget=0.5
          time=A,Output,Dormant                   | time=A,time=Output,time=Dormant
          agent=a.jar=%p %h,label=at=%h           | agent=a.jar=42 %%h,label=at=%h
          trace={maximal=mt,clock=coarse},wall    | wall,trace=maximal=mt%,clock=coarse
          trace=print=mt,output=a.trc,output=a    | output=a,trace=print=mt%,output=a.trc
          """)
  void readsTheAgentsText(String text, String plain) {
    assertThat(new AgentOptions(text, PID).text()).isEqualTo(plain);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          INTERVAL 10          | --interval: '10' is not a duration | 'interval=': '10' is not a duration
          MAX_SIZE 1k          | --max-size: the size '1k' is too   | 'maxsize=': the size '1k' is too
          LABEL thread=x       | --label: the label 'thread'        | 'label=': the label 'thread'
          TIME * DEPTH 0       | --depth: '0' is not a depth        | 'depth=': '0' is not a depth
          DEPTH 4              | --depth goes only with --time '*'  | depth= goes only with time=*
          BUDGET 2%            | add --time or --trace              | add time= or trace=
          TIME * BUDGET 2%     | no --budget; use --time '*.*'      | no budget=; use time=*.*
          TRACE what MAX_SIZE 20MB | --max-size is under twice the black box | maxsize= is under twice the black box
          """)
  void refusesInTheUsersSpelling(String pairs, String ofFlags, String ofText) {
    Map<Option, List<String>> flags = new EnumMap<>(Option.class);
    List<String> text = new ArrayList<>();
    String[] words = pairs.split(" ", -1);
    for (int at = 0; at < words.length; at += 2) {
      flags.put(Option.valueOf(words[at]), List.of(words[at + 1]));
      text.add(Option.valueOf(words[at]).inText(words[at + 1]));
    }

    assertThatThrownBy(() -> AgentOptions.ofFlags(flags))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(ofFlags);
    assertThatThrownBy(() -> new AgentOptions(String.join(",", text), PID))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(ofText)
        .hasMessageNotContaining("--");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          colour=red            | unknown agent option 'colour'; use cpu, kernel, wall,
          time=A,lock           | unknown agent option 'lock'
          wall=yes              | 'wall' takes no value
          file=                 | 'file' needs a value
          cpu,dormant           | 'dormant' stands alone
          cpu=light,wall        | records CPU alone
          cpu=light,agent=a.jar | records CPU alone
          dryrun                | add time= or trace=
          time=A,budget=2%,wall | leave out the sign
          """)
  void refusesWrongText(String text, String cause) {
    assertThatThrownBy(() -> new AgentOptions(text, PID))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aCopyKeepsEveryValueAndReadsNoFileAgain(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("trace.properties"), "stackdepth=7\n");
    AgentOptions options =
        new AgentOptions("interval=1s,label=a=b,time=A,trace=properties=" + file, PID);
    Files.delete(file);

    AgentOptions copy = options.withVirtualThreads().withMaxFrames(3);

    assertThat(copy.trace().stackDepth()).isEqualTo(7);
    assertThat(copy.text()).isEqualTo(options.text());
    assertThat(copy.intervalNanos()).isEqualTo(1_000_000_000);
    assertThat(copy.labels()).isEqualTo(Map.of("a", "b"));
    assertThat(copy.timedMethods().matches("A", "b")).isTrue();
    assertThat(copy.maxFrames()).isEqualTo(3);
    assertThat(options.maxFrames()).isEqualTo(Integer.MAX_VALUE);
  }

  /** After {@code trace=}, a keyword would be read as one of the trace's options. */
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "OUTPUT")
  void noNameIsTakenAlready(Option option) {
    assertThat(Option.named(option.agentName())).isEqualTo(option);
    assertThat(TraceOptions.isKeyword(option.agentName())).isFalse();
  }

  @Property(seed = "1", tries = 300)
  void theAgentReadsWhatTheFlagsSay(@ForAll("flags") Map<Option, List<String>> flags) {
    AgentOptions typed;
    try {
      typed = AgentOptions.ofFlags(flags);
    } catch (BadInputException e) {
      assertThat(e).hasMessageContainingAll("--", "; ");
      return;
    }
    AgentOptions read = new AgentOptions(typed.text(), 0);

    for (Option option : Option.values()) {
      assertThat(read.has(option)).isEqualTo(flags.containsKey(option));
      assertThat(read.number(option)).isEqualTo(typed.number(option));
    }
    assertThat(read.agents()).isEqualTo(flags.getOrDefault(Option.AGENT, List.of()));
    assertThat(read.labels()).isEqualTo(typed.labels());
    assertThat(read.output().at(PID, 0)).isEqualTo(typed.output().at(PID, 0));
    assertThat(read.text()).isEqualTo(typed.text());
  }

  @Provide
  Arbitrary<Map<Option, List<String>>> flags() {
    return Arbitraries.of(Option.class)
        .filter(option -> !option.flag().isEmpty())
        .flatMap(option -> valuesOf(option).map(value -> Map.entry(option, List.of(value))))
        .list()
        .ofMaxSize(5)
        .map(
            entries -> {
              Map<Option, List<String>> flags = new EnumMap<>(Option.class);
              entries.forEach(entry -> flags.put(entry.getKey(), entry.getValue()));
              return flags;
            });
  }

  private static Arbitrary<String> valuesOf(Option option) {
    Arbitrary<String> awkward = Arbitraries.strings().withChars("%,={} p1é").ofMaxLength(8);
    return switch (option.type) {
      case SWITCH, RECORDER, SAMPLER, ALONE -> Arbitraries.just("");
      case METHODS -> Arbitraries.of("*", "a.*,Cart", "Cart::add, !*.get*", "A,wall");
      case TRACE -> Arbitraries.of("", "maximal=mt,methods={a/*.*(),B}", "output={%p#.trc,1m,2}");
      case JAR, ID -> awkward.map(text -> "a.jar=" + text);
      case PACKAGES -> Arbitraries.of("shop", "com/shop/*, cpu", "a.b.,Main");
      case LABEL -> awkward.map(text -> "key=x" + text);
      case FILE -> awkward.map(text -> text + ".trc");
      case FRAMES -> Arbitraries.of("1", " 12");
      case PERCENT -> Arbitraries.integers().between(1000, 9999).map(n -> "0," + n + " %");
      case INTERVAL, PERIOD -> Arbitraries.of("1,5 s", "2000000µs");
      case SIZE -> Arbitraries.of("500MB", "1,5 GiB");
    };
  }

  @Property(seed = "1")
  void anyTextIsTakenOrRefusedWithARemedy(@ForAll("texts") String text) {
    AgentOptions options;
    try {
      options = new AgentOptions(text, PID);
    } catch (BadInputException e) {
      assertThat(e.getMessage()).containsAnyOf("; ", "takes no value", "needs a value");
      return;
    }
    assertThat(new AgentOptions(options.text(), PID).text()).isEqualTo(options.text());
  }

  @Provide
  Arbitrary<String> texts() {
    Stream<String> names =
        Stream.of(Option.values())
            .flatMap(o -> Stream.of("," + o.agentName(), "," + o.agentName() + "="));
    Stream<String> pieces =
        Stream.of(",", "=", "%", "%p", "{", "}", "*", "A.b", "2", "s", "MB", " ");
    return Arbitraries.oneOf(Arbitraries.of(names.toList()), Arbitraries.of(pieces.toList()))
        .list()
        .ofMaxSize(6)
        .map(list -> String.join("", list));
  }
}
