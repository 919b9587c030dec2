package io.widerow.examples.cluster;

import com.typesafe.config.ConfigFactory;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The server's jars, which the build copies to a directory that is on no class path of ours. */
record ServerJars(Path directory, List<Path> jars) {
  /** The version of Cassandra that the build chose. */
  static final String BUILT_VERSION =
      ConfigFactory.parseResources(ServerJars.class, "server.properties")
          .getString("cassandra.version");

  static ServerJars find() {
    Path directory =
        Overrides.JARS
            .value()
            .map(Path::of)
            .orElseGet(
                () -> ownCode().resolveSibling("../server/target/cassandra-" + BUILT_VERSION))
            .toAbsolutePath()
            .normalize();
    try (Stream<Path> files = Files.list(directory)) {
      return new ServerJars(
          directory, files.filter(file -> file.toString().endsWith(".jar")).sorted().toList());
    } catch (IOException e) {
      throw new ClusterException(missing("Cassandra's jars", directory), e);
    }
  }

  /** The jar or the directory that the examples were loaded from. */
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

  private Path jar(String prefix) {
    return jars.stream()
        .filter(jar -> jar.getFileName().toString().startsWith(prefix))
        .findFirst()
        .orElseThrow(() -> new ClusterException(missing(prefix + "*.jar", directory)));
  }

  private static String missing(String what, Path directory) {
    return "Cannot find %s in %s: run `mvn -DskipTests package`, or set %s to their directory"
        .formatted(what, directory, Overrides.JARS.variable());
  }
}
