<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tabbaton</groupId>
    <artifactId>tab-baton</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>tab-baton-jvm-backend</artifactId>
  <description>An emulated browser origin for JUnit, for Java code and for JavaScript on GraalVM.</description>

  <properties>
    <module.name>dev.tabbaton.emulator</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tabbaton</groupId>
      <artifactId>tab-baton-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <version>3.54.1.0</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tabbaton</groupId>
      <artifactId>tab-baton-graalvm</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>globals</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>node</executable>
              <commandlineArgs>src/build/run.js</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-toolchains-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <skipTests>${skip.jvm-backend}</skipTests>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
