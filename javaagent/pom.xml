<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.borescope</groupId>
    <artifactId>borescope-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>borescope-javaagent</artifactId>
  <description>Takes the native library out of borescope.jar, for -javaagent.</description>

  <properties>
    <!-- A JVM that cannot read the class of a -javaagent aborts, and an old one should run on. -->
    <maven.compiler.release>8</maven.compiler.release>
  </properties>
</project>
