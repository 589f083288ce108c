<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loam-sdk-schema</artifactId>
  <name>Loam schema</name>
  <description>Types, values, paths, schemas and constraints.</description>

  <properties>
    <loam.onClassPath>false</loam.onClassPath>
  </properties>

  <dependencies>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
