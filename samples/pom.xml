<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>loam-samples</artifactId>
  <packaging>pom</packaging>
  <name>Loam samples</name>
  <description>Real providers, written as an outside author would.</description>

  <modules>
    <module>local</module>
    <module>postgres</module>
    <module>kafka</module>
    <module>shell</module>
    <module>rest</module>
    <module>module</module>
    <module>platform</module>
    <module>platform-service</module>
  </modules>

  <properties>
    <loam.mayUse>dev.loam:loam-sdk-api,dev.loam:loam-sdk-http,org.postgresql:postgresql,org.apache.kafka:kafka-clients,tools.jackson.core:jackson-databind</loam.mayUse>
    <loam.packaging>provider</loam.packaging>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-sdk-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-sdk-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-host-polling</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-host-terraform</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.loam</groupId>
      <artifactId>loam-packager</artifactId>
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
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <configuration>
            <arguments>
              <argument>${loam.packaging}</argument>
              <argument>${project.build.directory}</argument>
              <argument>${project.build.directory}/${project.build.finalName}.jar</argument>
              <argument>${project.version}</argument>
              <argument>${project.basedir}/../../host-terraform/target</argument>
              <argument>loam-host-terraform-${project.version}.jar</argument>
            </arguments>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <id>release</id>
      <properties>
        <loam.packaging>release</loam.packaging>
      </properties>
    </profile>
  </profiles>
</project>
