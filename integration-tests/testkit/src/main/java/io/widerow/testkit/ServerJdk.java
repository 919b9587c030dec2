package io.widerow.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/** Finds an installed JDK that the server runs on, which the one running us may not be. */
final class ServerJdk {
  private static final List<String> OPENED_PACKAGES =
      List.of(
          "java.base/java.io",
          "java.base/java.lang",
          "java.base/java.lang.module",
          "java.base/java.lang.reflect",
          "java.base/java.math",
          "java.base/java.net",
          "java.base/java.nio",
          "java.base/java.util",
          "java.base/java.util.concurrent",
          "java.base/java.util.concurrent.atomic",
          "java.base/jdk.internal.loader",
          "java.base/jdk.internal.math",
          "java.base/jdk.internal.misc",
          "java.base/jdk.internal.module",
          "java.base/jdk.internal.ref",
          "java.base/jdk.internal.reflect",
          "java.base/jdk.internal.util.jar",
          "java.base/sun.nio.ch",
          "java.management/com.sun.jmx.remote.security",
          "java.management.rmi/com.sun.jmx.remote.internal.rmi",
          "java.rmi/sun.rmi.registry",
          "java.rmi/sun.rmi.server",
          "java.sql/java.sql",
          "jdk.management/com.sun.management.internal");

  private ServerJdk() {}

  /** The start of a command line that can run this version of Cassandra. */
  static List<String> command(String cassandraVersion) {
    List<Path> homes =
        Overrides.JAVA_HOME.value().map(home -> List.of(Path.of(home))).orElseGet(ServerJdk::homes);
    List<String> command = new ArrayList<>();
    command.add(launcher(choose(cassandraVersion, homes)));
    OPENED_PACKAGES.forEach(name -> command.add("--add-opens=" + name + "=ALL-UNNAMED"));
    return command;
  }

  static String launcher(Path home) {
    return home.resolve("bin").resolve("java").toString();
  }

  static Path choose(String cassandraVersion, List<Path> homes) {
    // 4.1 predates JDK 17, and runs on it only with the packages above opened.
    List<String> supported =
        cassandraVersion.startsWith("4.") ? List.of("11", "17") : List.of("17", "11");
    return supported.stream()
        .flatMap(
            release ->
                homes.stream().filter(home -> release(home).filter(release::equals).isPresent()))
        .findFirst()
        .orElseThrow(
            () ->
                new ClusterException(
                    "Cassandra %s needs JDK %s: install one and set %s to its directory, or start Docker"
                        .formatted(
                            cassandraVersion,
                            String.join(" or ", supported),
                            Overrides.JAVA_HOME.variable())));
  }

  /** The running JDK first, then those where package managers, SDKMAN and IDEs put them. */
  private static List<Path> homes() {
    List<Path> homes = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"))));
    Optional.ofNullable(System.getenv("JAVA_HOME")).map(Path::of).ifPresent(homes::add);
    String user = System.getProperty("user.home");
    Stream.of(
            Path.of("/usr/lib/jvm"),
            Path.of("/Library/Java/JavaVirtualMachines"),
            Path.of(user, "Library/Java/JavaVirtualMachines"),
            Path.of(user, ".sdkman/candidates/java"),
            Path.of(user, ".jdks"))
        .flatMap(parent -> children(parent).stream())
        .flatMap(home -> Stream.of(home, home.resolve("Contents/Home")))
        .forEach(homes::add);
    return homes;
  }

  private static List<Path> children(Path directory) {
    try (Stream<Path> children = Files.list(directory)) {
      return children.sorted().toList();
    } catch (IOException absent) {
      return List.of();
    }
  }

  /** The feature release, such as "17", of the JDK in this directory. */
  private static Optional<String> release(Path home) {
    Properties release = new Properties();
    try (InputStream in = Files.newInputStream(home.resolve("release"))) {
      release.load(in);
    } catch (IOException notAJdk) {
      return Optional.empty();
    }
    return Optional.ofNullable(release.getProperty("JAVA_VERSION"))
        .map(version -> version.replaceFirst("^\"?(\\d+).*", "$1"));
  }
}
