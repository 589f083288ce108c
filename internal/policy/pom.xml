<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>loam-policy</artifactId>
  <name>Loam policy</name>
  <description>The policy file that the agent, the controller and CI enforce. Internal.</description>

  <properties>
    <loam.mayUse>dev.loam:loam-reconciler,dev.loam:loam-expressions</loam.mayUse>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-reconciler</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-expressions</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
