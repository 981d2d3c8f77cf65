<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.borescope</groupId>
    <artifactId>borescope-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>borescope-jvmti</artifactId>
  <description>A typed Java API over JVMTI.</description>

  <build>
    <plugins>
      <!-- The library behind Jvmti.open. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <phase>compile</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>sh</executable>
              <arguments>
                <argument>../native/build.sh</argument>
                <argument>${java.home}</argument>
                <argument>${c.warnings}</argument>
              </arguments>
              <environmentVariables>
                <BARE>1</BARE>
                <LIBRARY>${project.build.outputDirectory}/dev/borescope/internal/jvmti/linux-${os.arch}/libborescope-jvmti.so</LIBRARY>
              </environmentVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
