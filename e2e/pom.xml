<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tabbaton</groupId>
    <artifactId>tab-baton</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>tab-baton-e2e</artifactId>
  <description>A Selenium kit that drives real duplicated tabs, and the multi-tab scenarios.</description>

  <properties>
    <module.name>dev.tabbaton.selenium</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tabbaton</groupId>
      <artifactId>tab-baton-jvm-backend</artifactId>
      <version>${project.version}</version>
      <!-- The kit needs only the Browser and Tab interfaces. -->
      <exclusions>
        <exclusion>
          <groupId>org.xerial</groupId>
          <artifactId>sqlite-jdbc</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <version>4.53.0</version>
    </dependency>
    <!-- A project brings its own JUnit, or none. Surefire passes over TestNG's tests when it finds JUnit. -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <!-- The contract suite is compiled with TeaVM onto the browser's ports. -->
    <dependency>
      <groupId>dev.tabbaton</groupId>
      <artifactId>tab-baton-browser-bindings</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.teavm</groupId>
      <artifactId>teavm-classlib</artifactId>
      <version>${teavm.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.teavm</groupId>
      <artifactId>teavm-tooling</artifactId>
      <version>${teavm.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tabbaton</groupId>
      <artifactId>tab-baton-graalvm</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-toolchains-plugin</artifactId>
      </plugin>
      <!-- Most tests mainly wait for a browser, so two run at once. Those that hold one to a time limit run alone. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <skipTests>${skip.e2e-parallel}</skipTests>
              <excludedGroups>alone</excludedGroups>
              <forkCount>2</forkCount>
            </configuration>
          </execution>
          <execution>
            <id>alone</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <skipTests>${skip.e2e-alone}</skipTests>
              <groups>alone</groups>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
