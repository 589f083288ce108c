<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>loam-sdk-engine</artifactId>
  <name>Loam engine</name>
  <description>Model binding and planning, shared by every host. Internal.</description>

  <properties>
    <loam.filterResources>true</loam.filterResources>
    <loam.mayUse>dev.loam:loam-sdk-api,tools.jackson.core:jackson-core,org.slf4j:slf4j-api</loam.mayUse>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-sdk-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>
</project>
