<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tabbaton</groupId>
    <artifactId>tab-baton</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>tab-baton-browser-bindings</artifactId>
  <description>The ports on a real browser through TeaVM, and the entry points of the npm package.</description>

  <properties>
    <!-- Names of the entries to compile, joined by commas. Empty means every entry whose classes changed. -->
    <entries />
    <bundle.skip>false</bundle.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tabbaton</groupId>
      <artifactId>tab-baton-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.teavm</groupId>
      <artifactId>teavm-jso</artifactId>
      <version>${teavm.version}</version>
    </dependency>
    <dependency>
      <groupId>org.teavm</groupId>
      <artifactId>teavm-jso-apis</artifactId>
      <version>${teavm.version}</version>
    </dependency>
    <dependency>
      <groupId>org.teavm</groupId>
      <artifactId>teavm-classlib</artifactId>
      <version>${teavm.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.teavm</groupId>
      <artifactId>teavm-tooling</artifactId>
      <version>${teavm.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.1</version>
        <configuration>
          <skip>${bundle.skip}</skip>
        </configuration>
        <executions>
          <execution>
            <id>teavm</id>
            <phase>process-classes</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <classpathScope>compile</classpathScope>
              <arguments>
                <argument>-XX:+UseSerialGC</argument>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>-Dentries=${entries}</argument>
                <argument>-classpath</argument>
                <classpath />
                <argument>src/build/CompileEntries.java</argument>
              </arguments>
            </configuration>
          </execution>
          <execution>
            <id>bundle</id>
            <phase>process-classes</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>npm</executable>
              <workingDirectory>${project.basedir}/..</workingDirectory>
              <commandlineArgs>run --silent bundle</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>lint</id>
      <properties>
        <bundle.skip>true</bundle.skip>
      </properties>
    </profile>
    <profile>
      <id>first-build</id>
      <activation>
        <file>
          <missing>${basedir}/../node_modules/esbuild</missing>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>npm-ci</id>
                <phase>initialize</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>npm</executable>
                  <workingDirectory>${project.basedir}/..</workingDirectory>
                  <commandlineArgs>ci --ignore-scripts --loglevel=error</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
