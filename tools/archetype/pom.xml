<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>loam-archetype</artifactId>
  <name>Loam archetype</name>
  <description>Generates a working provider with a test and an example.</description>

  <properties>
    <loam.filterResources>true</loam.filterResources>
  </properties>

  <build>
    <plugins>
      <plugin>
        <!-- An archetype is a jar of templates. Only @...@ is filled in now; ${...} is for when it is used. -->
        <artifactId>maven-resources-plugin</artifactId>
        <configuration>
          <addDefaultExcludes>false</addDefaultExcludes>
          <useDefaultDelimiters>false</useDefaultDelimiters>
          <delimiters>
            <delimiter>@</delimiter>
          </delimiters>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
