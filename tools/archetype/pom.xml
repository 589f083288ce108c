<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loam</groupId>
    <artifactId>loam-parent</artifactId>
    <version>0.3.0</version>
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
      <plugin>
        <!-- The Java sources and the Terraform example are those of the Gradle starter, with variables for its names. -->
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <phase>process-resources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <copy todir="${project.build.outputDirectory}/archetype-resources" encoding="UTF-8" overwrite="true">
                  <fileset dir="${project.basedir}/../gradle-plugin/starter" includes="src/**/*.java examples/main.tf"/>
                  <filtermapper>
                    <replaceregex pattern="com.acme." replace=""/>
                  </filtermapper>
                  <filterchain>
                    <tokenfilter>
                      <replacestring from="com.acme" to="${package}"/>
                      <replacestring from='return "notes"' to='return "${providerName}"'/>
                      <replacestring from="notes_note" to="${providerName}_note"/>
                      <replacestring from="notes = { source" to="${providerName} = { source"/>
                      <replacestring from="acme/notes" to="${namespace}/${providerName}"/>
                    </tokenfilter>
                  </filterchain>
                </copy>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
