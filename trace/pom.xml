<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.borescope</groupId>
    <artifactId>borescope-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>borescope-trace</artifactId>
  <description>An application's own tracepoints. It needs nothing else to run.</description>

  <dependencies>
    <!-- The agent defines these classes, and without it they are never loaded. -->
    <dependency>
      <groupId>dev.borescope</groupId>
      <artifactId>borescope-boot</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>borescope-trace</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
