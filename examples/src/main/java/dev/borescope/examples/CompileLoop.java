package dev.borescope.examples;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/**
 * Runs javac in process, round after round: a large real program with deep stacks, many classes and
 * heavy allocation. Prints the median round of the second half, once the JIT has settled.
 *
 * <p>Usage: CompileLoop SCRATCH_DIR [rounds]
 */
public final class CompileLoop {
  private static final int CLASSES = 60;

  static String source(int n) {
    return "import java.util.*; import java.util.stream.*;\n"
        + "public class C"
        + n
        + " {\n"
        + "  static Map<String, List<Integer>> group(List<String> in) {\n"
        + "    return in.stream().filter(s -> s.length() > "
        + n
        + ").collect(\n"
        + "        Collectors.groupingBy(s -> s.substring(1), TreeMap::new,\n"
        + "            Collectors.mapping(String::length, Collectors.toList())));\n"
        + "  }\n"
        + "  static int next(List<String> in) {\n"
        + "    return C"
        + (n + 1) % CLASSES
        + ".group(in).values().stream()\n"
        + "        .flatMap(List::stream).sorted(Comparator.reverseOrder()).reduce(0, Integer::sum);\n"
        + "  }\n"
        + "}\n";
  }

  public static void main(String[] args) throws IOException {
    Path dir = Files.createDirectories(Paths.get(args[0]));
    int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 60;
    List<String> command = new ArrayList<>(Arrays.asList("-proc:none", "-d", dir.toString()));
    for (int n = 0; n < CLASSES; n++) {
      Path file = dir.resolve("C" + n + ".java");
      command.add(Files.write(file, source(n).getBytes(StandardCharsets.UTF_8)).toString());
    }

    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    long[] nanos = new long[rounds];
    for (int r = 0; r < rounds; r++) {
      long start = System.nanoTime();
      if (javac.run(null, null, null, command.toArray(new String[0])) != 0) {
        throw new IllegalStateException("javac failed in round " + r);
      }
      nanos[r] = System.nanoTime() - start;
    }
    long[] settled = Arrays.copyOfRange(nanos, rounds / 2, rounds);
    Arrays.sort(settled);
    System.out.println("ms/round " + Math.round(settled[settled.length / 2] / 1e5) / 10.0);
  }
}
