package dev.borescope.tests.spark;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** A job with one hot method and a shuffle. It prints how many primes lie below its limit. */
public final class PrimeCount {
  static final int EXECUTORS = 2;
  static final int PRIMES = 664_579;

  private static final int LIMIT = 10_000_000;
  private static final int TASKS = 20;

  private PrimeCount() {}

  public static void main(String[] args) {
    SparkConf conf =
        new SparkConf()
            .setMaster("local-cluster[" + EXECUTORS + ",1,1024]")
            .setAppName("primes")
            .set("spark.ui.enabled", "false")
            .set("spark.scheduler.minRegisteredResourcesRatio", "1")
            .set("spark.cores.max", "" + EXECUTORS);
    try (JavaSparkContext spark = new JavaSparkContext(conf)) {
      List<Integer> byLastDigit =
          spark
              .parallelize(IntStream.range(0, TASKS).boxed().toList(), TASKS)
              .flatMap(
                  task ->
                      IntStream.range(task * (LIMIT / TASKS), (task + 1) * (LIMIT / TASKS))
                          .filter(PrimeCount::isPrime)
                          .iterator())
              .mapToPair(prime -> new Tuple2<>(prime % 10, 1))
              .reduceByKey(Integer::sum)
              .values()
              .collect();
      System.out.println(byLastDigit.stream().mapToInt(Integer::intValue).sum());
    }
    // The workers stop their executors in the background.
    ProcessHandle.current().children().forEach(executor -> executor.onExit().join());
  }

  static boolean isPrime(int number) {
    for (int factor = 2; factor * factor <= number; factor++) {
      if (number % factor == 0) {
        return false;
      }
    }
    return number > 1;
  }
}
