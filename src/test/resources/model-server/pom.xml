<?xml version="1.0" encoding="UTF-8"?>
<!-- A user's project that depends on the library and nothing else. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>model-server</artifactId>
  <version>1</version>
  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <dependencies>
    <dependency>
      <groupId>io.gristmill</groupId>
      <artifactId>gristmill</artifactId>
      <version>${gristmill.version}</version>
    </dependency>
  </dependencies>
</project>
