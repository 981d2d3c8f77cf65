package dev.borescope.internal.options.trace;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.internal.model.BadInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TraceOptionsTest {
  @Test
  void selectsByNumberLevelTypeAndGroup() {
    assertThat(printed("print=mt.9-7")).containsExactly("mt.7", "mt.8", "mt.9");
    assertThat(printed("PRINT={tpnid{MT.3,gc.0},class(unload)}"))
        .containsExactly("mt.3", "class.2", "gc.0");
    assertThat(printed("print=class{l3}")).containsExactly("class.0", "class.2");
    assertThat(printed("print=mt{exception},print=!mt{staticMethods}"))
        .containsExactly("mt.22", "mt.23", "mt.24");
    assertThat(printed("print=mt{exit}")).contains("mt.6", "mt.22").doesNotContain("mt.0");
    assertThat(printed("print={j9bcverify,j9decomp}")).containsExactly("class.1", "jit.1", "jit.3");
    assertThat(printed("print=all,print={!mt,io},none=thread"))
        .noneMatch(id -> id.matches("(mt|io|thread)\\..*"))
        .contains("gc.0");
    assertThat(printed("print=all,none")).isEmpty();
    assertThat(printed("nofatalassert,format=/lib,print=gc.0")).containsExactly("gc.0");
  }

  @Test
  void startsFromJ9sDefaults() {
    TraceOptions options = TraceOptions.parse("");

    assertThat(options.routesOf(Tracepoints.all().get(Tracepoints.GC_START)))
        .isEqualTo(Route.MAXIMAL | Route.EXCEPTION);
    assertThat(options.routesOf(Tracepoints.all().get(Tracepoints.METHOD_ENTRY))).isZero();
  }

  @Test
  void readsTriggersWithFieldsLeftOut() {
    List<Trigger> triggers =
        TraceOptions.parse(
                "trigger={method{Shop.take,,coredump,4,3},slow{A.b,1.5s,snap},throw{java/io/*,snap,,1}}")
            .triggers();

    assertThat(triggers)
        .extracting(it -> it.action + " " + it.exitAction + " " + it.delay + " " + it.slowNanos)
        .containsExactly("null SYSDUMP 4 0", "null SNAP 0 1500000000", "SNAP null 0 0");
    assertThat(triggers.get(2).catches(java.nio.file.NoSuchFileException.class)).isTrue();
    assertThat(triggers.get(2).catches(Error.class)).isFalse();
  }

  @Test
  void givesProbesToWhatMethodsMasksAndTriggersName() {
    TracedMethods methods =
        TraceOptions.parse("methods={A.*(),!A.b,B.*},mask={C::*,!C.b},trigger=slow{A::b,1s,snap}")
            .methods();

    assertThat(Stream.of("A.a", "A.b", "B.a", "C.a", "C.b"))
        .map(name -> name.split("\\.", -1))
        .map(
            it ->
                (methods.traces(it[0], it[1]) ? "t" : "")
                    + (methods.readsValues(it[0], it[1]) ? "v" : "")
                    + (methods.masks(it[0], it[1]) ? "m" : "")
                    + (methods.isWatched(it[0], it[1]) ? "w" : ""))
        .containsExactly("tv", "tw", "t", "tvmw", "");
  }

  @Test
  void passesTextMasksOnButNeverShowsThem() {
    TraceOptions options = TraceOptions.parse("MaskText={hunter2,a*b},print=mt");

    assertThat(TraceOptions.parse(options.latest()).textMasks()).hasSize(2);
    assertThat(options.plus("masktext=hunter2").textMasks()).hasSize(2);
    assertThat(options.latestShown()).isEqualTo("masktext=***,print=mt");
    assertThat(options.inForce()).contains("masktext=***").noneMatch(it -> it.contains("hunter"));
  }

  @Property(seed = "9", tries = 3000)
  void aTextMaskFindsWhatARegularExpressionFinds(@ForAll long seed) {
    Random random = new Random(seed);
    String mask = randomText(random, "aB1#*", 1 + random.nextInt(5));
    String text = randomText(random, "Ab12#", random.nextInt(9));
    Pattern regex =
        Pattern.compile(mask.replace("*", ".*").replace("#", "[#0-9]"), Pattern.CASE_INSENSITIVE);

    assertThat(new TextMask(mask).isIn(text)).isEqualTo(regex.matcher(text).find());
  }

  @Test
  void refusesWhatIsWrongAndNamesIt() {
    Map<String, String> faults = new LinkedHashMap<>();
    faults.put("maximl=mt", "'maximl' is not an option");
    faults.put("maximal minimal=3", "is not an option");
    faults.put("maximal={mt", "unbalanced");
    faults.put("maximal=gc.31", "past the component's last");
    faults.put("maximal=mt{nothing}", "not a level, type or group");
    faults.put("maximal={mt,!mt.0}", "not first in its list");
    faults.put("methods=Cart.add(I)V", "cannot contain '('");
    faults.put("trigger=method{A.b,snapp}", "'snapp' is not an action");
    faults.put("trigger=method{A.b,ceedump}", "z/OS");
    faults.put("trigger=method{A.b}", "would never act");
    faults.put("output={a.trc,1m,3}", "no '#'");
    faults.put("maxstringlength=129", "0 to 128");
    faults.put("resumecount=1,suspendcount=1", "contradicts");
    faults.put("buffers=1m,blackbox=16m", "fewer than 32 buffers");
    faults.put("trigger=throw{Cart::add,snap}", "names a method");
    faults.put("suspend=yes", "takes no value");
    faults.put("properties=absent.properties", "absent.properties");
    faults.put("masktext={a,,b}", "empty");
    faults.put("mask=A.b,trigger=throw{Error,heapdump}", "would write the masked values");
    faults.put("trigger=method{A.b,,sysdump},masktext=key", "would write the masked values");
    faults.forEach(
        (text, fault) ->
            assertThatThrownBy(() -> TraceOptions.parse(text))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(fault));
  }

  @Test
  void switchingToAndFroTakesNoMemoryAndChangesNoEarlierOptions() {
    TraceOptions first = TraceOptions.parse("print=gc.0");
    TraceOptions options = first;
    for (int round = 0; round < 50; round++) {
      options = options.plus("print=gc.0,methods=A.b").plus("print=!gc.0,methods=!A.b");
    }

    assertThat(options.inForce()).hasSize(6);
    assertThat(options.methods().specs())
        .extracting(spec -> spec.text)
        .containsExactly("A.b", "!A.b");
    assertThat(options.routesOf(Tracepoints.all().get(Tracepoints.GC_START)) & Route.PRINT)
        .isZero();
    assertThat(first.routesOf(Tracepoints.all().get(Tracepoints.GC_START)) & Route.PRINT)
        .isNotZero();
  }

  @Property(seed = "6", tries = 3000)
  void anyTextIsRefusedInWordsOrMeansTheSameOncePassedOn(@ForAll long seed) {
    String[] pieces =
        "maximal= none count= methods= trigger= buffers= output= method{ slow{ tpnid{ group{ throw{ { } } ( ) , , ! . - * mt all l5 3 8k snap 5ms"
            .split(" ", -1);
    Random random = new Random(seed);
    String text =
        pieces[random.nextInt(7)]
            + random
                .ints(random.nextInt(7), 7, pieces.length)
                .mapToObj(index -> pieces[index])
                .collect(joining());
    TraceOptions options;
    try {
      options = TraceOptions.parse(text);
    } catch (BadInputException e) {
      assertThat(e).hasMessageContaining("; ");
      return;
    }
    assertThat(TraceOptions.parse(options.latest()).inForce()).isEqualTo(options.inForce());
  }

  private static String randomText(Random random, String letters, int length) {
    return random
        .ints(length, 0, letters.length())
        .mapToObj(at -> letters.substring(at, at + 1))
        .collect(joining());
  }

  private static List<String> printed(String text) {
    TraceOptions options = TraceOptions.parse(text);
    return Tracepoints.all().stream()
        .filter(point -> (options.routesOf(point) & Route.PRINT) != 0)
        .map(Declaration::id)
        .toList();
  }
}
