<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.borescope</groupId>
    <artifactId>borescope-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>borescope-formats</artifactId>
  <description>Readers and writers of other tools' files.</description>

  <dependencies>
    <dependency>
      <groupId>dev.borescope</groupId>
      <artifactId>borescope-codecs</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
      <version>4.36.2</version>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
      <version>2.22.0</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>2.22.3</version>
    </dependency>
  </dependencies>
</project>
