<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose choice of JUnit it would pass on to every project that imports it. -->
  <groupId>dev.tabbaton</groupId>
  <artifactId>tab-baton-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>The versions of Tab Baton's artifacts, for a project to import.</description>
  <licenses>
    <license>
      <name>MIT</name>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.tabbaton</groupId>
        <artifactId>tab-baton-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tabbaton</groupId>
        <artifactId>tab-baton-browser-bindings</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tabbaton</groupId>
        <artifactId>tab-baton-jvm-backend</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tabbaton</groupId>
        <artifactId>tab-baton-graalvm</artifactId>
        <version>${project.version}</version>
        <type>pom</type>
      </dependency>
      <dependency>
        <groupId>dev.tabbaton</groupId>
        <artifactId>tab-baton-e2e</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>2.46.1</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
