<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loam-sdk-api</artifactId>
  <name>Loam API</name>
  <description>What a provider's author implements and annotates.</description>

  <properties>
    <loam.onClassPath>false</loam.onClassPath>
    <loam.mayUse>dev.loam:loam-sdk-schema</loam.mayUse>
    <loam.filterResources>true</loam.filterResources>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-sdk-schema</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
