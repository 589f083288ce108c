<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>loam-reconciler</artifactId>
  <name>Loam reconciler</name>
  <description>One resource's pass, the gate, records, the scheduler and the provider pool. Internal.</description>

  <properties>
    <loam.mayUse>dev.loam:loam-sdk-engine</loam.mayUse>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-sdk-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- The long simulation runs for long enough to gain from the optimizing JIT compiler. -->
      <id>long</id>
      <activation>
        <property>
          <name>loam.long</name>
        </property>
      </activation>
      <properties>
        <argLine>-XX:+UseSerialGC</argLine>
      </properties>
    </profile>
  </profiles>
</project>
