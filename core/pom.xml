<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tabbaton</groupId>
    <artifactId>tab-baton</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>tab-baton-core</artifactId>
  <description>Every decision of Tab Baton, in portable Java over the platform ports.</description>

  <properties>
    <module.name>dev.tabbaton.core</module.name>
  </properties>
</project>
