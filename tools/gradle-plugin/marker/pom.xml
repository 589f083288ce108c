<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <!-- Gradle derives these two names from the plugin's id. -->
  <groupId>dev.loam.provider</groupId>
  <artifactId>dev.loam.provider.gradle.plugin</artifactId>
  <packaging>pom</packaging>
  <name>Loam Gradle plugin marker</name>
  <description>Leads Gradle from the id dev.loam.provider to the plugin's jar.</description>

  <properties>
    <loam.mayUse>dev.loam:loam-gradle-plugin</loam.mayUse>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-gradle-plugin</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
