package dev.borescope.internal.options.trace;

/** What the option {@code help} prints. */
public final class TraceHelp {
  private static final String OPTIONS =
      """
      Trace options, separated by commas. A list goes in braces.
        maximal= minimal= exception= count= print= iprint= external= none[=]
                                   where to send [!]SPEC,...
            SPEC                   all, mt, mt.3-9, all{level3}, io{socket}, mt{entry}, j9mm.395
        methods=[!]CLASS[.METHOD][()],...
                                   the methods that fire mt; () adds their values
        mask=METHOD,...            keeps no value of these methods, nor of what they call
        masktext=TEXT,...          keeps no string that contains one; * is anything, # a digit
        trigger=CLAUSE,... | none
            CLAUSE                 method{METHOD,ACTION,EXIT_ACTION}, tpnid{ID,ACTION},
                                   group{NAME,ACTION}, slow{METHOD,50ms,ACTION} or
                                   throw{CLASS,ACTION}; each may end in ,DELAY,LIMIT
            ACTION                 suspend, resume, suspendthis, resumethis, jstacktrace, snap,
                                   javadump, heapdump, sysdump, sleep, abort, segv
        output={FILE,SIZE,GENERATIONS}   exception.output={FILE,SIZE}
        blackbox=16m   buffers={8k,dynamic|nodynamic}   clock=precise|coarse
        maxstringlength=32   stackdepth=N   sleeptime=30s
        suspend   resume   suspendcount=N   resumecount=N
        properties[=FILE]   what   help   snap (on a running JVM)

      Tracepoint   Level  Text {groups}
      """;

  private TraceHelp() {}

  public static String text() {
    StringBuilder text = new StringBuilder(OPTIONS);
    for (Declaration point : Tracepoints.all()) {
      if (point.canFire()) {
        text.append(point.id()).append(" ".repeat(15 - point.id().length())).append(point.level());
        text.append("  ").append(point.template());
        String groups = point.groups().strip().replace(' ', ',');
        text.append(groups.isEmpty() ? "\n" : " {" + groups + "}\n");
      }
    }
    return text.toString();
  }
}
