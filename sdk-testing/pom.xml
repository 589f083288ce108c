<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>loam-sdk-testing</artifactId>
  <name>Loam testing kit</name>
  <description>Runs one test scenario in-process, or on any host.</description>

  <properties>
    <loam.mayUse>dev.loam:loam-launcher,dev.loam:loam-reconciler,org.junit.jupiter:junit-jupiter-api</loam.mayUse>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-launcher</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-reconciler</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-test-fixtures</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.immutables</groupId>
      <artifactId>value-annotations</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>dev.loam.testing</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths>
            <path>
              <groupId>org.immutables</groupId>
              <artifactId>value</artifactId>
              <version>${immutables.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
