package dev.borescope.internal.options;

import dev.borescope.internal.options.trace.TraceOptions;

/** What an option needs of the others. A row of {@link Option} lists those that hold for it. */
enum OptionRule {
  LIGHT_GOES_ALONE("As cpu=light, goes with no other recorder and no agent."),
  NEEDS_CPU("Needs CPU samples."),
  NEEDS_PROBES("Needs --time or --trace."),
  NEEDS_PATTERN("The flag needs a method pattern."),
  NEEDS_WHOLE_PROGRAM("Needs --time '*'."),
  NOT_WITH_WHOLE_PROGRAM("Not with --time '*'."),
  NEEDS_ROOM_FOR_BOX("With --trace, at least twice the black box."),
  NEEDS_RECORDING("The flag needs a recording, which --agent alone does not make.");

  /** For the reference page. */
  final String summary;

  OptionRule(String summary) {
    this.summary = summary;
  }

  /** What is wrong and what to do, in the user's spelling. Empty if the rule is kept. */
  String complaint(Option option, AgentOptions all, boolean asFlags) {
    String name =
        asFlags ? option.flag() : option.agentName() + (option.type.isSwitch() ? "" : "=");
    String everyCall = asFlags ? "--time '*'" : "time=*";
    TraceOptions trace = all.trace();
    return switch (this) {
      case LIGHT_GOES_ALONE ->
          all.isLight() && !all.recordsCpuAlone()
              ? "cpu=light records CPU alone; drop the rest, or use cpu"
              : "";
      case NEEDS_CPU ->
          all.recordsCpu()
              ? ""
              : name + " goes with CPU samples; add " + (asFlags ? "--cpu" : "cpu");
      case NEEDS_PROBES ->
          all.has(Option.TIME) || trace != null
              ? ""
              : name
                  + " has no probes to act on; add "
                  + (asFlags ? "--time or --trace" : "time= or trace=");
      // The agent is lenient, since the command asks it about any trace before starting one.
      case NEEDS_PATTERN ->
          !asFlags || all.has(Option.TIME) || (trace != null && !trace.methods().specs().isEmpty())
              ? ""
              : name + " has no pattern to try; add --time METHODS, or --trace with methods=";
      case NEEDS_WHOLE_PROGRAM ->
          all.countsEveryCall()
              ? ""
              : name + " goes only with " + everyCall + "; add that, or drop it";
      case NOT_WITH_WHOLE_PROGRAM ->
          all.countsEveryCall()
              ? everyCall
                  + " counts every call, so it takes no "
                  + name
                  + "; use "
                  + everyCall.replace("*", "*.*")
              : "";
      case NEEDS_ROOM_FOR_BOX ->
          trace == null || all.rotation().maxBytes() >= 2L * trace.boxBytes()
              ? ""
              : name
                  + " is under twice the black box's "
                  + (trace.boxBytes() >> 10)
                  + "k; raise it, or lower blackbox=";
      case NEEDS_RECORDING ->
          !asFlags || all.records()
              ? ""
              : "--agent alone records nothing; add --cpu, or drop " + name;
    };
  }
}
