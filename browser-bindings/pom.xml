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

  <dependencies>
    <dependency>
      <groupId>dev.tabbaton</groupId>
      <artifactId>tab-baton-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
