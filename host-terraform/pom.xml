<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loam-host-terraform</artifactId>
  <name>Loam Terraform host</name>
  <description>Serves a provider to Terraform and OpenTofu as a plugin.</description>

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
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-test-fixtures</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
