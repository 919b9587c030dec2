package io.widerow.testkit;

import com.typesafe.config.ConfigFactory;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The server's jars, in a directory that is on the class path of the child JVMs alone. */
record ServerJars(Path directory, List<Path> jars) {
  private static final String BUILT_VERSION =
      ConfigFactory.parseResources(ServerJars.class, "server.properties")
          .getString("cassandra.version");

  /** The version of Cassandra that the user chose, or else the one that the build chose. */
  static String wantedVersion() {
    String version = Overrides.VERSION.value().orElse(BUILT_VERSION).strip();
    if (!version.matches("[0-9][0-9A-Za-z.-]*")) {
      throw new ClusterException(
          "%s is a version such as %s, not '%s'"
              .formatted(Overrides.VERSION.variable(), BUILT_VERSION, version));
    }
    return version;
  }

  /** Takes the user's directory, or else the one in Widerow's checkout, or else asks Maven. */
  static ServerJars find() {
    Path directory =
        Overrides.JARS
            .value()
            .map(Path::of)
            .or(() -> inCheckout(wantedVersion()))
            .orElseGet(() -> ServerDownload.directory(wantedVersion()))
            .toAbsolutePath()
            .normalize();
    try (Stream<Path> files = Files.list(directory)) {
      return new ServerJars(
          directory, files.filter(file -> file.toString().endsWith(".jar")).sorted().toList());
    } catch (IOException e) {
      throw new ClusterException(missing("Cassandra's jars", directory), e);
    }
  }

  /** The jar or the directory that the test kit was loaded from. */
  static Path ownCode() {
    try {
      return Path.of(ServerJars.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  String version() {
    return jar("cassandra-all-").getFileName().toString().replaceAll("cassandra-all-|\\.jar", "");
  }

  /** The agent with which the server measures its objects. */
  Path agent() {
    return jar("jamm-");
  }

  String classPath() {
    return jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  /** Widerow's own build copies the jars, so its tests and examples need no second Maven run. */
  private static Optional<Path> inCheckout(String version) {
    return Stream.iterate(ownCode(), Objects::nonNull, Path::getParent)
        .map(root -> root.resolve("integration-tests/testkit/server/target/cassandra-" + version))
        .filter(Files::isDirectory)
        .findFirst();
  }

  private Path jar(String prefix) {
    return jars.stream()
        .filter(jar -> jar.getFileName().toString().startsWith(prefix))
        .findFirst()
        .orElseThrow(() -> new ClusterException(missing(prefix + "*.jar", directory)));
  }

  private static String missing(String what, Path directory) {
    return "Cannot find %s in %s: set %s to the directory of the server's jars, or unset it"
        .formatted(what, directory, Overrides.JARS.variable());
  }
}
