<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>${groupId}</groupId>
  <artifactId>${artifactId}</artifactId>
  <version>${version}</version>

  <properties>
    <loam.version>@project.version@</loam.version>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- A fixed time makes the jar, and so the release, reproducible. -->
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.loam</groupId>
        <artifactId>loam-bom</artifactId>
        <version>${loam.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-sdk-api</artifactId>
    </dependency>
    <!-- In runtime scope, a host also adds its commands to the packaged plugin. -->
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-host-polling</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-host-terraform</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-sdk-testing</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.4</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>dev.loam</groupId>
        <artifactId>loam-maven-plugin</artifactId>
        <version>${loam.version}</version>
        <configuration>
          <namespace>${namespace}</namespace>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>package</goal>
              <goal>check-no-fork</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Newer JDKs warn about SQLite and Protocol Buffers, which the hosts use in tests. -->
      <id>quiet-tests</id>
      <activation>
        <jdk>[24,)</jdk>
      </activation>
      <properties>
        <argLine>--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow</argLine>
      </properties>
    </profile>
  </profiles>
</project>
