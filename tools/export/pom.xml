<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>loam-export</artifactId>
  <name>Loam export</name>
  <description>The export command: planned objects as their API would store them. Internal.</description>

  <properties>
    <loam.mayUse>dev.loam:loam-host-polling,dev.loam:loam-host-k8s</loam.mayUse>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-host-polling</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-host-k8s</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
