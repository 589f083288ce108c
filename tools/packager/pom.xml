<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>loam-packager</artifactId>
  <name>Loam packager</name>
  <description>Packages, installs, documents, checks and releases a provider, for the Maven and Gradle plugins. Internal.</description>

  <properties>
    <loam.mayUse>dev.loam:*,org.apache.commons:commons-compress</loam.mayUse>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-launcher</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- The build plugins run the generator from here. -->
      <groupId>dev.loam</groupId>
      <artifactId>loam-openapi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- This host and the next print their own schemas for the docs goal. -->
      <groupId>dev.loam</groupId>
      <artifactId>loam-host-polling</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-host-k8s</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-compress</artifactId>
      <version>1.28.0</version>
    </dependency>
  </dependencies>
</project>
