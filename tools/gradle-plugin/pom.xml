<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>loam-gradle-plugin</artifactId>
  <name>Loam Gradle plugin</name>
  <description>Packages, installs, documents, checks and releases a provider that Gradle builds.</description>

  <properties>
    <loam.filterResources>true</loam.filterResources>
    <!-- The tests start Gradle's services, which need what its daemon has. -->
    <argLine>-XX:TieredStopAtLevel=1 --add-opens=java.base/java.lang=ALL-UNNAMED</argLine>
  </properties>

  <dependencies>
    <dependency>
      <!-- Gradle's own API, republished so that a machine without Gradle can compile against it. -->
      <groupId>dev.gradleplugins</groupId>
      <artifactId>gradle-api</artifactId>
      <version>8.11.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
