<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>loam-openapi</artifactId>
  <name>Loam OpenAPI</name>
  <description>Generates a provider from an OpenAPI document, and tests it on a server.</description>

  <properties>
    <loam.mayUse>dev.loam:loam-launcher,dev.loam:loam-expressions,dev.loam:loam-sdk-testing,org.junit.jupiter:junit-jupiter-api,com.palantir.javapoet:javapoet</loam.mayUse>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-launcher</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-expressions</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.palantir.javapoet</groupId>
      <artifactId>javapoet</artifactId>
      <version>0.23.0</version>
    </dependency>
    <dependency>
      <!-- Only the contract test needs this and the next, and a project that runs it has both. -->
      <groupId>dev.loam</groupId>
      <artifactId>loam-sdk-testing</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-sdk-http</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-host-k8s</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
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
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <!-- A new project's build files are those of the archetype and of the Gradle starter. -->
      <resource>
        <directory>../archetype/src/main/resources/archetype-resources</directory>
        <targetPath>dev/loam/openapi/starter</targetPath>
        <includes>
          <include>pom.xml</include>
        </includes>
      </resource>
      <resource>
        <directory>../gradle-plugin/starter</directory>
        <targetPath>dev/loam/openapi/starter</targetPath>
        <includes>
          <include>*.kts</include>
          <include>gradle.properties</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/GeneratedProject*</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
