<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>loam-expressions</artifactId>
  <name>Loam expressions</name>
  <description>YAML with line numbers, references and CEL. Internal.</description>

  <properties>
    <loam.mayUse>dev.loam:loam-sdk-engine,org.snakeyaml:snakeyaml-engine,dev.cel:cel,com.google.re2j:re2j</loam.mayUse>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-sdk-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.cel</groupId>
      <artifactId>cel</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.re2j</groupId>
      <artifactId>re2j</artifactId>
      <version>1.8</version>
    </dependency>
  </dependencies>
</project>
