<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of other libraries would be forced on those who import it. -->
  <groupId>dev.loam</groupId>
  <artifactId>loam-bom</artifactId>
  <version>0.3.0</version>
  <packaging>pom</packaging>
  <name>Loam BOM</name>
  <description>One version for each of Loam's artifacts that a provider may depend on.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>
  <developers>
    <developer>
      <name>The Loam authors</name>
    </developer>
  </developers>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.loam</groupId>
        <artifactId>loam-sdk-schema</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.loam</groupId>
        <artifactId>loam-sdk-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.loam</groupId>
        <artifactId>loam-sdk-http</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.loam</groupId>
        <artifactId>loam-sdk-testing</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.loam</groupId>
        <artifactId>loam-openapi</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.loam</groupId>
        <artifactId>loam-host-terraform</artifactId>
        <version>${project.version}</version>
      </dependency>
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
      <dependency>
        <groupId>dev.loam</groupId>
        <artifactId>loam-terraform-bridge</artifactId>
        <version>${project.version}</version>
      </dependency>
      <!-- A client library's older one would win in tests, and would not find Loam's log. -->
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-api</artifactId>
        <version>2.0.20</version>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-simple</artifactId>
        <version>2.0.20</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <!-- Named here so that spotless:apply works across the whole build. -->
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.1.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
