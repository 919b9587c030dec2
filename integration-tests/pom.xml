<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.widerow</groupId>
    <artifactId>widerow-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>integration-tests</artifactId>
  <description>Tests against real Cassandra</description>

  <properties>
    <!-- The tests are short: the optimizing compiler would only take a core from the server. -->
    <it.jit>-XX:TieredStopAtLevel=1</it.jit>
    <it.forks>2</it.forks>
    <!-- The mapper's processor was not published with the driver's latest version. -->
    <mapper.version>4.19.3</mapper.version>
    <errorprone.flags>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-test-sources/.*</errorprone.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.widerow</groupId>
      <artifactId>indexing-core</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.widerow</groupId>
      <artifactId>indexing-core</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.widerow</groupId>
      <artifactId>indexing-examples</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.widerow</groupId>
      <artifactId>indexing-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.cassandra</groupId>
      <artifactId>java-driver-mapper-runtime</artifactId>
      <version>${mapper.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- The processor reads these annotations on the driver's classes. -->
      <groupId>com.github.stephenc.jcip</groupId>
      <artifactId>jcip-annotations</artifactId>
      <version>1.0-1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>src/test/java/**/*.java</include>
              <include>consumer/src/*/java/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.apache.cassandra</groupId>
              <artifactId>java-driver-mapper-processor</artifactId>
              <version>${mapper.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <forkCount>${it.forks}</forkCount>
          <argLine>${it.jit} -XX:+UseSerialGC -Xmx1g</argLine>
          <systemPropertyVariables>
            <widerow.soak>${widerow.soak}</widerow.soak>
            <!-- For the Maven that ConsumerIT starts. -->
            <maven.home>${maven.home}</maven.home>
            <widerow.localRepository>${settings.localRepository}</widerow.localRepository>
            <widerow.version>${project.version}</widerow.version>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>soak</id>
      <properties>
        <it.jit>-XX:TieredStopAtLevel=4</it.jit>
        <!-- Some soaks print timings, which a second test beside them would distort. -->
        <it.forks>1</it.forks>
      </properties>
    </profile>
  </profiles>
</project>
