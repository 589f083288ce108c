<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>loam-maven-plugin</artifactId>
  <packaging>maven-plugin</packaging>
  <name>Loam Maven plugin</name>
  <description>Packages, installs, documents, checks and releases a provider.</description>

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
    <dependency>
      <groupId>org.apache.maven</groupId>
      <artifactId>maven-core</artifactId>
      <version>3.8.7</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.maven.plugin-tools</groupId>
      <artifactId>maven-plugin-annotations</artifactId>
      <version>3.16.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-plugin-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <goalPrefix>loam</goalPrefix>
          <requiredMavenVersion>3.8.1</requiredMavenVersion>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
