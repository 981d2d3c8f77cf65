package dev.borescope.tests.hadoop;

import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;

/** Counts the words under {@code in} on a mini cluster. Its argument is libhprof.so's folder. */
public final class WordCount {
  static final int REDUCERS = 2;

  private WordCount() {}

  public static void main(String[] arguments) throws Exception {
    Configuration cluster = new Configuration();
    cluster.set("yarn.app.mapreduce.am.staging-dir", absolute("staging").toString());
    // The job must not depend on how full the machine's disk is.
    cluster.setBoolean("yarn.nodemanager.disk-health-checker.enable", false);
    // A job's last task is stopped as the job ends, and by default has 250 ms to write its dump.
    cluster.setInt("yarn.nodemanager.sleep-delay-before-sigkill.ms", 15_000);
    boolean succeeded;
    try (MiniMRYarnCluster yarn = new MiniMRYarnCluster("cluster")) {
      yarn.init(cluster);
      yarn.start();
      succeeded = job(yarn.getConfig(), arguments[0]).waitForCompletion(true);
      ProcessHandle.current().descendants().toList().forEach(task -> task.onExit().join());
    }
    System.exit(succeeded ? 0 : 1);
  }

  private static Job job(Configuration cluster, String libraries) throws Exception {
    Job job = Job.getInstance(cluster, "word count");
    Configuration settings = job.getConfiguration();
    // The profiler's parameters are Hadoop's defaults.
    settings.setBoolean("mapreduce.task.profile", true);
    settings.set("mapreduce.admin.user.env", "LD_LIBRARY_PATH=" + libraries);
    // A second attempt would hide that the first had failed.
    for (String task : List.of("map", "reduce")) {
      settings.setInt("mapreduce." + task + ".maxattempts", 1);
    }
    job.setSpeculativeExecution(false);
    job.setMapperClass(TokenCounterMapper.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    job.setNumReduceTasks(REDUCERS);
    FileInputFormat.addInputPath(job, absolute("in"));
    FileOutputFormat.setOutputPath(job, absolute("out"));
    return job;
  }

  private static Path absolute(String name) {
    return new Path(System.getProperty("user.dir"), name);
  }
}
