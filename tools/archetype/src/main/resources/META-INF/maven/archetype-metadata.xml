<?xml version="1.0" encoding="UTF-8"?>
<archetype-descriptor xmlns="https://maven.apache.org/plugins/maven-archetype-plugin/archetype-descriptor/1.1.0" name="loam-provider">
  <requiredProperties>
    <requiredProperty key="providerName">
      <defaultValue>${artifactId.toLowerCase().replaceAll('terraform-provider-|[^a-z0-9]', '')}</defaultValue>
    </requiredProperty>
    <requiredProperty key="namespace">
      <defaultValue>${groupId.toLowerCase().replaceAll('.*[.]|[^a-z0-9]', '')}</defaultValue>
    </requiredProperty>
    <!-- Archetype tools leave out a file that is called .gitignore. -->
    <requiredProperty key="dot">
      <defaultValue>.</defaultValue>
    </requiredProperty>
  </requiredProperties>
  <fileSets>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>src/main/java</directory>
    </fileSet>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>src/test/java</directory>
    </fileSet>
    <fileSet filtered="true" encoding="UTF-8">
      <directory>src/main/resources</directory>
    </fileSet>
    <fileSet filtered="true" encoding="UTF-8">
      <directory>examples</directory>
    </fileSet>
    <fileSet filtered="true" encoding="UTF-8">
      <directory/>
      <includes>
        <include>README.md</include>
        <include>__dot__gitignore</include>
      </includes>
    </fileSet>
  </fileSets>
</archetype-descriptor>
