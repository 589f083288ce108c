<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-samples</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loam-sample-platform</artifactId>
  <name>Loam sample: platform</name>
  <description>A provider that is generated from a Spring Boot service's OpenAPI document.</description>

  <dependencies>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-sdk-http</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <!-- Outside Loam's own build, this is the goal loam:generate. -->
            <id>generate</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>java</goal>
            </goals>
            <configuration>
              <mainClass>dev.loam.openapi.Generator</mainClass>
              <classpathScope>test</classpathScope>
              <arguments combine.self="override">
                <argument>${project.basedir}/loam-openapi.yaml</argument>
                <argument>${project.build.directory}/generated-sources/loam</argument>
              </arguments>
              <sourceRoot>${project.build.directory}/generated-sources/loam</sourceRoot>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
