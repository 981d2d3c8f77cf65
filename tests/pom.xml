<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.borescope</groupId>
    <artifactId>borescope-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>borescope-tests</artifactId>
  <description>Tests that fork JVMs, and the soak test.</description>

  <dependencies>
    <dependency>
      <groupId>dev.borescope</groupId>
      <artifactId>borescope-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.borescope</groupId>
      <artifactId>borescope-examples</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.borescope</groupId>
      <artifactId>borescope-trace</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.borescope</groupId>
      <artifactId>borescope-jvmti</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.borescope</groupId>
      <artifactId>borescope-example-agents</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Orders the build: the tests of the guides fork it. -->
    <dependency>
      <groupId>dev.borescope</groupId>
      <artifactId>borescope-bookshop</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- The same for the tests of requests and of diagnoses. -->
    <dependency>
      <groupId>dev.borescope</groupId>
      <artifactId>borescope-services</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.borescope</groupId>
      <artifactId>borescope-incidents</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>tools.profiler</groupId>
      <artifactId>async-profiler</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Other people's readers of the JFR files that we write. -->
    <dependency>
      <groupId>tools.profiler</groupId>
      <artifactId>jfr-converter</artifactId>
      <version>4.5</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmc</groupId>
      <artifactId>flightrecorder</artifactId>
      <version>9.1.2</version>
      <scope>test</scope>
    </dependency>
    <!-- OpenTelemetry's own reader of the profiles that we write and push. -->
    <dependency>
      <groupId>io.opentelemetry.proto</groupId>
      <artifactId>opentelemetry-proto</artifactId>
      <version>1.11.0-alpha</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- With JMH itself. A test compiles its benchmark, and forks it. -->
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-generator-annprocess</artifactId>
      <version>1.37</version>
      <scope>test</scope>
    </dependency>
    <!-- Other compilers' bytecode, which must verify once instrumented. -->
    <dependency>
      <groupId>org.jetbrains.kotlin</groupId>
      <artifactId>kotlin-reflect</artifactId>
      <version>2.1.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.scala-lang</groupId>
      <artifactId>scala-library</artifactId>
      <version>2.13.16</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <excludedGroups>shares-machine</excludedGroups>
            </configuration>
          </execution>
          <!-- Most tests wait for one busy thread in a forked JVM, and would leave a core idle. -->
          <execution>
            <id>two-at-a-time</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <groups>shares-machine</groups>
              <!-- The optimising compiler would take its time from the forked JVMs. -->
              <argLine>-XX:TieredStopAtLevel=1</argLine>
              <properties>
                <configurationParameters>
                  junit.jupiter.execution.parallel.enabled = true
                  junit.jupiter.execution.parallel.mode.default = concurrent
                  junit.jupiter.execution.parallel.config.strategy = fixed
                  junit.jupiter.execution.parallel.config.fixed.parallelism = 2
                  junit.jupiter.execution.parallel.config.fixed.max-pool-size = 2
                  jqwik.database = target/jqwik-database
                </configurationParameters>
              </properties>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
