<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>loam-terraform-bridge</artifactId>
  <name>Loam Terraform bridge</name>
  <description>Runs existing Terraform provider binaries under the agent and the controller.</description>

  <properties>
    <loam.mayUse>dev.loam:loam-launcher,dev.loam:loam-terraform-wire</loam.mayUse>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-launcher</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-terraform-wire</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
